import stringWidth from 'string-width';
import { printableLine } from './escape.js';

const NOT_NARROW = /[^\x20-\x7e…]/;

export const widthOf = (text: string): number => (NOT_NARROW.test(text) ? stringWidth(text) : text.length);

/** How many of the text's code units fit in so many columns. */
function fitting(text: string, columns: number): number {
  let [length, used] = [0, 0];
  for (const character of text) {
    used += widthOf(character);
    if (used > columns) break;
    length += character.length;
  }
  return length;
}

/** Text as one line of at most so many columns of a terminal. */
export function clipToWidth(text: string, columns: number): string {
  const line = printableLine(text);
  return widthOf(line) <= columns ? line : `${line.slice(0, fitting(line, columns - 1))}…`;
}

/** Text as exactly so many columns of a terminal. */
export function cell(text: string, columns: number): string {
  const shown = clipToWidth(text, columns);
  return shown + ' '.repeat(columns - widthOf(shown));
}

/** Text as indented lines of a terminal, each ending in a line break. */
export function paragraph(text: string, width: number, indent = ''): string {
  const columns = width - indent.length;
  let rest = printableLine(text);
  const isNarrow = !NOT_NARROW.test(rest);
  let lines = '';
  for (;;) {
    const room = isNarrow ? columns : Math.max(1, fitting(rest, columns));
    if (rest.length <= room) return `${lines}${indent}${rest}\n`;
    const space = rest.lastIndexOf(' ', room);
    lines += `${indent}${rest.slice(0, space > 0 ? space : room)}\n`;
    rest = rest.slice(space > 0 ? space + 1 : room);
  }
}
