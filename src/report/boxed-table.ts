import { printable } from '../text/escape.js';
import { cell, paragraph } from '../text/layout.js';
import { colorsFor, type FormatOptions } from './format.js';

/**
 * A bordered table that wraps its cells to fit the terminal. `shares` divide the width among the columns.
 * It is drawn here because cli-table3 takes cubic time in a cell's length: seconds for one long description.
 */
export function boxedTable(head: string[], rows: string[][], shares: number[], options: FormatOptions): string {
  const room = (options.width ?? 80) - head.length - 1;
  const total = shares.reduce((sum, share) => sum + share);
  const widths = shares.map((share) => Math.max(2, Math.floor((room * share) / total) - 2));
  const border = ([left, middle, right]: string) =>
    `${left}${widths.map((width) => '─'.repeat(width + 2)).join(middle)}${right}\n`;

  function drawn(row: string[], paint = (text: string) => text): string {
    const columns = widths.map((width, at) => {
      const wrapped = printable(row[at] ?? '')
        .split('\n')
        .map((line) => paragraph(line, width));
      return { width, lines: wrapped.join('').trimEnd().split('\n') };
    });
    const height = Math.max(...columns.map(({ lines }) => lines.length));
    const line = (at: number) => columns.map(({ width, lines }) => paint(cell(lines[at] ?? '', width))).join(' │ ');
    return Array.from({ length: height }, (_, at) => `│ ${line(at)} │\n`).join('');
  }

  const body = [drawn(head, colorsFor(options).bold), ...rows.map((row) => drawn(row))];
  return border('┌┬┐') + body.join(border('├┼┤')) + border('└┴┘');
}
