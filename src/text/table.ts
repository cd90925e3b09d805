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

const LONGEST_CELL = 8000;

const textOf = (cell: Cell | undefined) => (typeof cell === 'object' ? cell.text : (cell ?? ''));

function fitted(cell: Cell, width: number, wraps = false): string[] {
  const text = clip(textOf(cell), LONGEST_CELL);
  const lines = wraps
    ? printable(text)
        .split('\n')
        .flatMap((line) => paragraph(line, width).trimEnd().split('\n'))
    : [clipToWidth(text, width)];
  const paint = typeof cell === 'object' ? cell.paint : String;
  return lines.map((line) => paint(line) + ' '.repeat(Math.max(0, width - widthOf(line))));
}

/** Each row as its lines, and each line as its cells, which fill their columns. */
export function linesByRow({ head, rows, widths, wraps }: TableData): string[][][] {
  return (head ? [head, ...rows] : rows).map((row) => {
    const cells = widths.map((width, at) => fitted(row[at] ?? '', width, wraps));
    const height = Math.max(...cells.map(({ length }) => length));
    return Array.from({ length: height }, (_, line) =>
      cells.map((lines, at) => lines[line] ?? ' '.repeat(widths[at] ?? 0)),
    );
  });
}

/** Columns without borders. */
export function drawTable(data: TableData): string {
  const lines = linesByRow(data).flat();
  return lines.map((cells) => `${cells.join(' '.repeat(GAP)).trimEnd()}\n`).join('');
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
