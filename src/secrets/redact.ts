import { unescape as unescapeQuery } from 'node:querystring';
import { isObject, leavesOf } from '../json/values.js';
import { matchesIn } from './shapes.js';
import { isOpaque, REDACTED } from './values.js';

export { REDACTED };

/** A shorter secret is hidden only where it is a whole value, since it would blot out ordinary words and numbers. */
const SHORTEST_SEARCHED = 4;
/** Where another program clipped a text, this much of a secret's start is enough to recognise it. */
const SHORTEST_START = 8;
const SHORTEST_HIDDEN_KEY = 16;
const CLIPPED = /^(…|\.\.\.|\s*$)/;

type Span = [start: number, end: number];

const escapedInJson = (text: string) => JSON.stringify(text).slice(1, -1);

/** The ways in which a program may write a secret when it repeats it. */
function spellingsOf(secret: string): string[] {
  const bytes = Buffer.from(secret);
  const spellings = [
    secret,
    secret.trim(),
    unescapeQuery(secret),
    escapedInJson(secret),
    escapedInJson(escapedInJson(secret)),
    secret.replaceAll('/', '\\/'),
    encodeURIComponent(bytes.toString()),
    new URLSearchParams({ '': secret }).toString().slice(1),
  ];
  if (isOpaque(secret)) spellings.push(bytes.toString('base64').replace(/=+$/, ''));
  return spellings.filter((spelling) => spelling.length >= SHORTEST_SEARCHED);
}

const isLetterOrDigit = (char: string) => /[\p{L}\d]/u.test(char);

function* spansOf(spelling: string, text: string): Iterable<Span> {
  const opening = spelling.slice(0, SHORTEST_START);
  for (let start = text.indexOf(opening); start !== -1; start = text.indexOf(opening, start + 1)) {
    let end = start + opening.length;
    while (end - start < spelling.length && text[end] === spelling[end - start]) end++;
    const isWhole = end - start === spelling.length;
    // A password such as "admin" is not what "administrator" holds.
    const isInWord =
      /^(\p{L}{1,7}|\d{1,7})$/u.test(spelling) &&
      (isLetterOrDigit(text.charAt(start - 1)) || isLetterOrDigit(text.charAt(end)));
    if (isWhole ? !isInWord : CLIPPED.test(text.slice(end, end + 3)) && isOpaque(text.slice(start, end))) {
      yield [start, end];
      start = end - 1;
    }
  }
}

/** Where a text holds these spellings or a secret's shape, in order and without overlaps. */
function spansIn(text: string, spellings: readonly string[], onlyCertain = false): Span[] {
  const spans = spellings.flatMap((spelling) => [...spansOf(spelling, text)]);
  for (const { start, value, certain } of matchesIn(text))
    if (certain || !onlyCertain) spans.push([start, start + value.length]);
  const merged: Span[] = [];
  for (const span of spans.sort(([a], [b]) => a - b)) {
    const last = merged.at(-1);
    if (last && span[0] < last[1]) last[1] = Math.max(last[1], span[1]);
    else merged.push(span);
  }
  return merged;
}

/** The parts of a text that a redactor would hide. */
export const secretSpans = (text: string, secrets: readonly string[]): Span[] =>
  spansIn(text, secrets.flatMap(spellingsOf));

export type Redact = <T>(value: T) => T;

export interface RedactOptions {
  /** For data that is itself the answer: a value under a name such as `token` or `signature` is left alone. */
  onlyCertain?: boolean;
}

/**
 * Makes a function that hides secrets in a text or in any JSON value: these secrets, which may be nested in lists,
 * and whatever has the shape of one. A value with nothing to hide is given back as it is.
 */
export function redactor(secrets: readonly unknown[] = [], { onlyCertain = false }: RedactOptions = {}): Redact {
  const whole = new Set(leavesOf(secrets).filter((secret) => secret.trim() !== ''));
  const spellings = [...new Set([...whole].flatMap(spellingsOf))];

  function inText(text: string): string {
    if (whole.has(text)) return REDACTED;
    let [shown, from] = ['', 0];
    for (const [start, end] of spansIn(text, spellings, onlyCertain))
      [shown, from] = [shown + text.slice(from, start) + REDACTED, end];
    return shown + text.slice(from);
  }

  function redact(value: unknown): unknown {
    if (typeof value === 'string') return inText(value);
    if (typeof value === 'number' || typeof value === 'bigint')
      return whole.has(String(value)) && String(value).length >= SHORTEST_SEARCHED ? REDACTED : value;
    if (Array.isArray(value)) {
      const items = value.map(redact);
      return items.some((item, at) => item !== value[at]) ? items : value;
    }
    if (!isObject(value)) return value;
    const entries = Object.entries(value).map(
      ([key, inner]) => [key.length >= SHORTEST_HIDDEN_KEY ? inText(key) : key, redact(inner)] as const,
    );
    return entries.some(([key, inner]) => inner !== value[key]) ? Object.fromEntries(entries) : value;
  }
  return redact as Redact;
}

/** Whether a text could be what a redacted one was before: each mark stands for any value. */
export function fitsRedacted(redacted: string, text: string): boolean {
  const [first = '', ...rest] = redacted.split(REDACTED);
  const last = rest.pop();
  if (last === undefined) return text === redacted;
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (const part of rest) {
    at = text.indexOf(part, at);
    if (at === -1) return false;
    at += part.length;
  }
  return text.length - last.length >= at && text.endsWith(last);
}
