import Table from 'cli-table3';
import { printable, printableLine } from './escape.js';
import { clipToWidth, paragraph, widthOf } from './layout.js';
import { clip } from './words.js';

export type Cell = string | { text: string; paint(text: string): string };

export interface TableData {
  head?: readonly Cell[];
  rows: readonly (readonly Cell[])[];
  /** The room for each column's text. */
  widths: readonly number[];
  /** Wrap a long cell, where it would otherwise be cut short. */
  wraps?: boolean;
}

export const GAP = 2;

// cli-table3's time grows with the square of its rows and the cube of a cell's length. So it is given a few rows at a
// time, and cells that already fit.
const ROWS_AT_ONCE = 20;
const LONGEST_CELL = 8000;

const textOf = (cell: Cell | undefined) => (typeof cell === 'object' ? cell.text : (cell ?? ''));

function fitted(cell: Cell, width: number, wraps = false): string {
  const text = clip(textOf(cell), LONGEST_CELL);
  const lines = wraps
    ? printable(text)
        .split('\n')
        .flatMap((line) => paragraph(line, width).trimEnd().split('\n'))
    : [clipToWidth(text, width)];
  return lines.map((line) => (typeof cell === 'object' ? cell.paint(line) : line)).join('\n');
}

function drawRows(data: TableData, optionsFor: (isFirst: boolean, isLast: boolean) => Table.TableConstructorOptions) {
  const rows = data.head ? [data.head, ...data.rows] : data.rows;
  let text = '';
  for (let start = 0; start < rows.length; start += ROWS_AT_ONCE) {
    const table = new Table(optionsFor(start === 0, start + ROWS_AT_ONCE >= rows.length));
    for (const row of rows.slice(start, start + ROWS_AT_ONCE))
      table.push(data.widths.map((width, at) => fitted(row[at] ?? '', width, data.wraps)));
    text += `${table}\n`;
  }
  return text;
}

const blank = (...names: string[]) => Object.fromEntries(names.map((name) => [name, '']));
const NO_BOTTOM = blank('bottom', 'bottom-left', 'bottom-mid', 'bottom-right');
const NO_BORDERS = {
  ...NO_BOTTOM,
  ...blank('top', 'top-left', 'top-mid', 'top-right', 'left', 'left-mid', 'mid', 'mid-mid', 'right', 'right-mid'),
  middle: ' '.repeat(GAP),
};
const UNPAINTED = { head: [], border: [] };

/** Columns without borders. */
export function drawTable(data: TableData): string {
  const style = { ...UNPAINTED, 'padding-left': 0, 'padding-right': 0 };
  const text = drawRows(data, () => ({ colWidths: [...data.widths], chars: NO_BORDERS, style }));
  return text.replace(/ +$/gm, '');
}

/** A table with a line around each cell. Its cells wrap. */
export function drawBoxedTable(data: TableData): string {
  return drawRows({ ...data, wraps: true }, (isFirst, isLast) => ({
    colWidths: data.widths.map((width) => width + 2),
    chars: { ...(!isFirst && { 'top-left': '├', 'top-mid': '┼', 'top-right': '┤' }), ...(!isLast && NO_BOTTOM) },
    style: UNPAINTED,
  }));
}

const NARROWEST = 12;

/** Gives each column the width of its longest cell. Where the table is then too wide, one column gives way. */
export function fitColumns(rows: readonly (readonly Cell[])[], width: number, flexible: number): number[] {
  const widths = (rows[0] ?? []).map((_, at) =>
    rows.reduce((most, row) => Math.max(most, widthOf(printableLine(textOf(row[at])))), 1),
  );
  const excess = widths.reduce((sum, column) => sum + column + GAP, -GAP) - width;
  return widths.map((column, at) =>
    at === flexible && excess > 0 ? Math.max(Math.min(column, NARROWEST), column - excess) : column,
  );
}
