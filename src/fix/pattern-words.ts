import { rangeInWords } from '../apify/hidden-limits.js';
import { listOf } from '../text/words.js';

/** A longer pattern is noise to the people who read the description in the form. */
const LONGEST_PATTERN = 24;
const ONE_CLASS = /^\^(?:\[((?:[^\]\\]|\\.)+)\]|(\\[dw]))(?:[+*]|\{(\d+)(,?)(\d*)\})\$$/;
const PREFIX = /^\^((?:[\w:/@#=-]|\\[./?+-])+)(?:\.[*+]\$?)?$/;
const CHARACTERS: Record<string, string[]> = {
  'a-z': ['lower-case letters'],
  'A-Z': ['capital letters'],
  '0-9': ['digits'],
  '\\d': ['digits'],
  '\\w': ['letters', 'digits', 'underscores'],
  _: ['underscores'],
  '-': ['hyphens'],
  '.': ['dots'],
  ' ': ['spaces'],
};

/** The kinds of character in a class, if all have a name. */
function charactersIn(members: string): string[] | undefined {
  const parts: string[] = members.replace(/\\([.-])/g, '$1').match(/a-z|A-Z|0-9|\\.|./g) ?? [];
  // Between two other members, a bare hyphen makes a range.
  const hasOtherRange = /(?<!^|\\)-(?!$)/.test(members.replace(/a-z|A-Z|0-9/g, 'x'));
  if (hasOtherRange || !parts.every((part) => Object.hasOwn(CHARACTERS, part))) return undefined;
  const hasBothCases = parts.includes('a-z') && parts.includes('A-Z');
  const names = parts.flatMap((part) => (hasBothCases && /^a-z$/i.test(part) ? 'letters' : (CHARACTERS[part] ?? [])));
  return [...new Set(names)];
}

/** A pattern as a sentence for a description. Undefined for one that is too long to quote and too hard to word. */
export function patternSentence(pattern: string): string | undefined {
  const [, members, shorthand, least, comma, most] = ONE_CLASS.exec(pattern) ?? [];
  const characters = (members ?? shorthand) === undefined ? undefined : charactersIn(members ?? shorthand ?? '');
  if (characters && least === undefined) return `Must contain only ${listOf(characters, 8)}.`;
  if (characters) {
    const count = rangeInWords('minimum', Number(least), comma ? Number(most) || undefined : Number(least));
    return characters.length === 1
      ? `Must be ${count} ${characters[0]}.`
      : `Must be ${count} characters: only ${listOf(characters, 8)}.`;
  }
  const prefix = PREFIX.exec(pattern)?.[1];
  if (prefix) return `Must start with "${prefix.replaceAll('\\', '')}".`;
  return pattern.length <= LONGEST_PATTERN ? `Must match \`${pattern}\`.` : undefined;
}
