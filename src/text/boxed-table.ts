import Table from 'cli-table3';
import { linesByRow, type TableData } from './table.js';

// cli-table3's time grows with the square of its rows and the cube of a cell's length. So it is given a few lines at
// a time, in cells of one line that already fit.
const LINES_AT_ONCE = 20;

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
const JOINED_TOP = { 'top-left': '├', 'top-mid': '┼', 'top-right': '┤' };
const UNPAINTED = { head: [], border: [] };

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
