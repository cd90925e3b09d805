import { deflateSync } from 'node:zlib';
import { type Content, Markup, markup } from '../markup.js';

/** Targets are much alike, so they compress better together. */
const PACK_CHARACTERS = 300_000;

/** Compresses pieces of HTML that the page unpacks when they are opened. */
export class Packer {
  private pieces: string[] = [];
  private characters = 0;
  private number = 0;

  /** Gives the piece's address: its pack, and its place in it. */
  add({ text }: Markup): string {
    this.characters += text.length;
    return `pack-${this.number} ${this.pieces.push(text) - 1}`;
  }

  /** The pack, once it is full or no more is to come. */
  flush(isLast = false): Content {
    if (this.characters <= (isLast ? 0 : PACK_CHARACTERS)) return false;
    // Markup spells control characters out, so no piece holds the separator.
    const packed = new Markup(deflateSync(this.pieces.join('\0')).toString('base64'));
    this.pieces = [];
    this.characters = 0;
    return markup`<script type="application/zlib" id="pack-${this.number++}">${packed}</script>\n`;
  }
}
