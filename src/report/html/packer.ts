import { deflateSync } from 'node:zlib';
import { type Content, Markup, markup } from '../markup.js';
import type { Pack } from './client/unpack.js';

const TARGETS_IN_PACK = 40;
const OPENING_TAG = /(?=<(?!\/))/;

/**
 * Compresses targets' HTML, which the page unpacks when one is opened. Targets are much alike, but deflate looks
 * back only 32 KB, so each different piece is first stored once. That halves the size.
 */
export class Packer {
  private pieces = new Map<string, number>();
  private bodies: Pack['bodies'] = [];
  private number = 0;

  /** Gives the body's address: its pack, and its place in it. */
  add({ text }: Markup): string {
    const body = text.split(OPENING_TAG).map((piece) => {
      const known = this.pieces.get(piece);
      if (known === undefined) this.pieces.set(piece, this.pieces.size + 1);
      return known ?? 0;
    });
    return `pack-${this.number} ${this.bodies.push(body) - 1}`;
  }

  /** The pack, once it is full or no more is to come. */
  flush(isLast = false): Content {
    if (this.bodies.length < (isLast ? 1 : TARGETS_IN_PACK)) return false;
    const pack: Pack = { pieces: [...this.pieces.keys()], bodies: this.bodies };
    const packed = new Markup(deflateSync(JSON.stringify(pack)).toString('base64'));
    this.pieces.clear();
    this.bodies = [];
    return markup`<script type="application/zlib" id="pack-${this.number++}">${packed}</script>\n`;
  }
}
