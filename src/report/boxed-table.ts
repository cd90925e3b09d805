import Table from 'cli-table3';
import { printable } from '../text/escape.js';
import { paragraph } from '../text/layout.js';
import { colorsFor, type FormatOptions } from './format.js';

const PADDING = 2;

/** A bordered table that fits the terminal. `shares` divide the width among the columns. */
export function boxedTable(head: string[], rows: string[][], shares: number[], options: FormatOptions): string {
  const room = (options.width ?? 80) - head.length - 1;
  const total = shares.reduce((sum, share) => sum + share);
  const colWidths = shares.map((share) => Math.max(2 + PADDING, Math.floor((room * share) / total)));
  // The table's own wrapping takes seconds for one long description.
  const wrapped = (row: string[]) =>
    colWidths.map((width, at) =>
      printable(row[at] ?? '')
        .split('\n')
        .map((line) => paragraph(line, width - PADDING))
        .join('')
        .trimEnd(),
    );
  const table = new Table({
    head: wrapped(head).map((text) => colorsFor(options).bold(text)),
    colWidths,
    style: { head: [], border: [] },
  });
  table.push(...rows.map(wrapped));
  return `${table}\n`;
}
