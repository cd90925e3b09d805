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

// cli-table3's time grows with the square of its rows and the cube of a cell's length. So it is given a few lines at
// a time, in cells of one line that already fit.
const LINES_AT_ONCE = 20;
const LONGEST_CELL = 8000;

const textOf = (cell: Cell | undefined) => (typeof cell === 'object' ? cell.text : (cell ?? ''));

function fitted(cell: Cell, width: number, wraps = false): string[] {
  const text = clip(textOf(cell), LONGEST_CELL);
  const lines = wraps
    ? printable(text)
        .split('\n')
        .flatMap((line) => paragraph(line, width).trimEnd().split('\n'))
    : [clipToWidth(text, width)];
  return lines.map((line) => (typeof cell === 'object' ? cell.paint(line) : line));
}

/** Each row as its lines, and each line as its cells. */
function linesByRow({ head, rows, widths, wraps }: TableData): string[][][] {
  return (head ? [head, ...rows] : rows).map((row) => {
    const cells = widths.map((width, at) => fitted(row[at] ?? '', width, wraps));
    const height = Math.max(...cells.map(({ length }) => length));
    return Array.from({ length: height }, (_, line) => cells.map((lines) => lines[line] ?? ''));
  });
}

function drawLines(
  lines: string[][],
  optionsFor: (isFirst: boolean, isLast: boolean) => Table.TableConstructorOptions,
) {
  let text = '';
  for (let start = 0; start < lines.length; start += LINES_AT_ONCE) {
    const table = new Table(optionsFor(start === 0, start + LINES_AT_ONCE >= lines.length));
    table.push(...lines.slice(start, start + LINES_AT_ONCE));
    text += `${table}\n`;
  }
  return text;
}

const blank = (...names: string[]) => Object.fromEntries(names.map((name) => [name, '']));
const NO_BOTTOM = blank('bottom', 'bottom-left', 'bottom-mid', 'bottom-right');
const NO_TOP = blank('top', 'top-left', 'top-mid', 'top-right');
const NO_MIDDLE = blank('left-mid', 'mid', 'mid-mid', 'right-mid');
const NO_BORDERS = { ...NO_BOTTOM, ...NO_TOP, ...NO_MIDDLE, ...blank('left', 'right'), middle: ' '.repeat(GAP) };
const JOINED_TOP = { 'top-left': '├', 'top-mid': '┼', 'top-right': '┤' };
const UNPAINTED = { head: [], border: [] };

/** Columns without borders. */
export function drawTable(data: TableData): string {
  const style = { ...UNPAINTED, 'padding-left': 0, 'padding-right': 0 };
  const text = drawLines(linesByRow(data).flat(), () => ({ colWidths: [...data.widths], chars: NO_BORDERS, style }));
  return text.replace(/ +$/gm, '');
}

/** A table with a line around each cell. Its cells wrap. */
export function drawBoxedTable(data: TableData): string {
  const rows = linesByRow({ ...data, wraps: true });
  const texts = rows.map((lines, at) =>
    drawLines(lines, (isFirst, isLast) => ({
      colWidths: data.widths.map((width) => width + 2),
      chars: {
        ...NO_MIDDLE,
        ...(isFirst ? at > 0 && JOINED_TOP : NO_TOP),
        ...(!(isLast && at === rows.length - 1) && NO_BOTTOM),
      },
      style: UNPAINTED,
    })),
  );
  return texts.join('');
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
