import Table from 'cli-table3';
import { printable } from '../text/escape.js';
import { cell, paragraph } from '../text/layout.js';
import { colorsFor, type FormatOptions } from './format.js';

const PADDING = 2;

/** A bordered table that fits the terminal. `shares` divide the width among the columns. */
export function boxedTable(head: string[], rows: string[][], shares: number[], options: FormatOptions): string {
  const room = (options.width ?? 80) - head.length - 1;
  const total = shares.reduce((sum, share) => sum + share);
  const widths = shares.map((share) => Math.max(2, Math.floor((room * share) / total) - PADDING));
  // The table is given no widths: its own wrapping takes seconds for a long text, and its cutting can loop for ever.
  const wrapped = (row: string[]) =>
    widths.map((width, at) =>
      printable(row[at] ?? '')
        .split('\n')
        .map((line) => paragraph(line, width))
        .join('')
        .trimEnd(),
    );
  const table = new Table({
    head: widths.map((width, at) => colorsFor(options).bold(cell(head[at] ?? '', width))),
    style: { head: [], border: [] },
  });
  table.push(...rows.map(wrapped));
  return `${table}\n`;
}
