import { unescape as decoded } from 'node:querystring';
import { isDeepStrictEqual } from 'node:util';
import { leavesOf, shallowJsonIn } from '../json/values.js';
import type { Observation } from './observation.js';
import type { AttemptedRequest } from './run.js';

/** One value that a run sent to its upstream or, where it sent nothing, put in a row. */
export interface Part {
  /** The same for the same parameter, path segment or key in another run. */
  place: string;
  /** What the upstream calls it. */
  name: string;
  text: string;
}

export const wordsIn = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** Whether a text holds all the words of another, in their order, however they are spelled, spaced or joined. */
export function holdsWords(text: string, phrase: string): boolean {
  const words = wordsIn(phrase);
  return words.length > 0 && ` ${wordsIn(text).join(' ')} `.includes(` ${words.join(' ')} `);
}

function jsonParts(value: unknown, place: string, name: string): Part[] {
  if (Array.isArray(value)) return value.flatMap((item) => jsonParts(item, place, name));
  if (typeof value === 'object' && value !== null)
    return Object.entries(value).flatMap(([key, inner]) => jsonParts(inner, `${place}.${key}`, key));
  return leavesOf(value).map((text) => ({ place, name, text }));
}

const formParts = (form: string, place: string): Part[] =>
  [...new URLSearchParams(form)].map(([name, text]) => ({ place: `${place}?${name}`, name, text }));

function requestParts({ method, url, body }: AttemptedRequest): Part[] {
  const [, path = '', query = ''] = /^([^?#]*)\??(.*)$/s.exec(url) ?? [];
  const segments = path.split('/');
  const inPath = segments.map((segment, at) => ({
    place: segments.slice(0, at).join('/'),
    name: segments[at - 1] ?? '',
    text: decoded(segment),
  }));
  if (!body) return [...inPath, ...formParts(query, path)];
  const json = shallowJsonIn(body);
  const inBody =
    json === undefined && /^[\w.[\]%-]+=/.test(body) ? formParts(body, method) : jsonParts(json ?? body, method, '');
  return [...inPath, ...formParts(query, path), ...inBody];
}

const traces = new WeakMap<Observation, Part[]>();

/** What a run was about, in parts that can be compared with another run's. */
export function traceOf(observed: Observation): Part[] {
  const { requests, rows } = observed;
  const trace =
    traces.get(observed) ?? (requests?.length ? requests.flatMap(requestParts) : jsonParts(rows, 'row', ''));
  traces.set(observed, trace);
  return trace;
}

/** Whether a run's requests or rows hold a value, or one of its items. */
export function mentions(observed: Observation, value: unknown): boolean {
  const requests = (observed.requests ?? []).map(({ url, body = '' }) => decoded(`${url} ${body}`));
  const text = [...requests, ...leavesOf([observed.rows, observed.lastRow])].join(' ');
  return leavesOf(value).some((leaf) => holdsWords(text, decoded(leaf)));
}

/** Where a value went: the parts of a run that hold words of it which a run without the value lacks. */
export function partsFilledBy(value: unknown, withValue: Observation, withoutValue: Observation): Part[] {
  const usual = new Set(traceOf(withoutValue).flatMap(({ text }) => wordsIn(text)));
  const marks = leavesOf(value)
    .flatMap(wordsIn)
    .filter((word) => word.length > 2 && !usual.has(word));
  return traceOf(withValue).filter(({ text }) => marks.some((mark) => text.toLowerCase().includes(mark)));
}

export const hasSameTrace = (a: Observation, b: Observation): boolean => isDeepStrictEqual(traceOf(a), traceOf(b));
