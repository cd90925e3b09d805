import Table from 'cli-table3';
import { printable } from '../text/escape.js';
import { paragraph } from '../text/layout.js';
import { colorsFor, type FormatOptions } from './format.js';

/** A bordered table that wraps its cells to fit the terminal. `shares` divide the width among the columns. */
export function boxedTable(head: string[], rows: string[][], shares: number[], options: FormatOptions): string {
  const room = (options.width ?? 80) - head.length - 1;
  const total = shares.reduce((sum, share) => sum + share);
  const colWidths = shares.map((share) => Math.floor((room * share) / total));
  const table = new Table({ head: head.map(colorsFor(options).bold), colWidths, style: { head: [], border: [] } });
  const wrapped = (text: string, column: number) =>
    printable(text)
      .split('\n')
      .map((line) => paragraph(line, (colWidths[column] ?? 0) - 2))
      .join('')
      .trimEnd();
  table.push(...rows.map((row) => row.map(wrapped)));
  return `${table.toString()}\n`;
}
