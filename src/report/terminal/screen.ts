import { paragraph } from '../../text/layout.js';
import { nounFor } from '../answer.js';
import { namesakeHints } from '../distinct-names.js';
import { type Colors, colorsFor, type FormatOptions } from '../format.js';
import { worstFirst } from '../target-status.js';
import type { Piece } from './piece.js';

export interface Labelled extends Piece {
  /** Its name, and its folder too where another target has that name. */
  label: string;
}

/** What every part of the terminal's report is drawn from. */
export interface Screen extends Colors {
  options: FormatOptions;
  width: number;
  /** Worst first. */
  targets: Labelled[];
  noun: string;
  /** Everything is listed, where otherwise a few examples are. */
  isFull: boolean;
  wrap(text: string, indent?: string): string;
}

export function screenOf(pieces: readonly Piece[], options: FormatOptions): Screen {
  const { width = 80, verbose, rules } = options;
  const hints = namesakeHints(pieces);
  const labelled = pieces.map((piece, at) => ({
    ...piece,
    label: hints[at] ? `${piece.name} (${hints[at]})` : piece.name,
  }));
  return {
    ...colorsFor(options),
    options,
    width,
    targets: labelled.sort(worstFirst),
    noun: nounFor(pieces),
    isFull: verbose === true || rules !== undefined || pieces.length === 1,
    wrap: (text, indent) => paragraph(text, width, indent),
  };
}

export const section = ({ bold }: Screen, title: string, body: string): string => body && `${bold(title)}\n${body}`;

/** In the order in which each key first appears. */
export function groupBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): [Item, ...Item[]][] {
  return [...Map.groupBy(items, keyOf).values()] as [Item, ...Item[]][];
}
