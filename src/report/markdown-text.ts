import { printableLine } from '../text/escape.js';
import { clip } from '../text/words.js';

const LONGEST_TEXT = 500;
/**
 * A code span, or a word that GitHub would turn into a link, a mention, a reference or an emoji.
 * It finds those after it has undone the escapes, so only a code span keeps them as they are.
 */
const LITERAL = /(`[^`]+`|[^\s`]*(?:@|:\/\/|www\.|#\d|GH-\d|:[\w+-]+:)[^\s`]*)/i;

/** Any text as a code span. */
export function code(text: string): string {
  const line = clip(printableLine(text), LONGEST_TEXT);
  const fence = '`'.repeat(Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return /^[^` ](.*[^` ])?$/.test(line) ? fence + line + fence : `${fence} ${line} ${fence}`;
}

/** A code span for a table, where even a span ends at a bar. */
export const codeCell = (text: string): string => code(text.replaceAll('\\|', '\\ |')).replaceAll('|', '\\|');

/** Any text as prose for the middle of a line. Words in backticks stay code. */
export function prose(text: string): string {
  const pieces = clip(printableLine(text), LONGEST_TEXT).split(LITERAL);
  return pieces
    .map((piece, at) => {
      if (at % 2 === 1) return code(piece.replace(/^`|`$/g, ''));
      // Two spans that touched would read as one longer fence.
      const isBetweenSpans = piece === '' && at > 0 && at < pieces.length - 1;
      return isBetweenSpans ? ' ' : piece.replace(/[\\`*_~[\]<>&|$]/g, '\\$&');
    })
    .join('');
}
