import { clip } from '../../text/words.js';
import { type Content, type Markup, markup } from '../markup.js';
import type { Status } from '../target-status.js';
import type { HostVerdict } from '../wording.js';

/** Each has a colour, and a sign for those who cannot tell the colours apart. */
export type Tone = 'error' | 'warning' | 'note' | 'clean' | 'undetermined' | 'plain';

export const TONES = { good: 'clean', bad: 'error', neutral: 'plain' } as const;
export const HOST_TONES: Record<HostVerdict, Tone> = {
  passes: 'clean',
  hides: 'warning',
  'call fails': 'warning',
  rejects: 'error',
};
export const STATUS_TONES: Record<Status, Tone> = {
  fails: 'error',
  error: 'error',
  undetermined: 'undetermined',
  warning: 'warning',
  clean: 'clean',
};

const LONGEST_BLOCK = 4000;
const LONGEST_LINE = 44;

export const pill = (tone: Tone, label: Content): Markup => markup`<b class="${tone}">${label}</b>`;

export const figure = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

/** JSON in which whatever is short stays on one line. */
function laidOut(value: unknown, indent = ''): string {
  const line = JSON.stringify(value) ?? 'null';
  if (line.length <= LONGEST_LINE || typeof value !== 'object' || value === null) return line;
  const inner = `${indent}  `;
  const lines = Object.entries(value).flatMap(([key, item]) =>
    item === undefined ? [] : inner + (Array.isArray(value) ? '' : `${JSON.stringify(key)}: `) + laidOut(item, inner),
  );
  return `${line[0]}\n${lines.join(',\n')}\n${indent}${line.at(-1)}`;
}

export const jsonText = (value: unknown): string => clip(laidOut(value), LONGEST_BLOCK);

/** Advice, in which commands stand in backticks. */
export const withCode = (text: string): Content =>
  text.split(/`([^`]+)`/).map((piece, at) => (at % 2 === 1 ? markup`<code>${piece}</code>` : piece));

/** A malformed listing may hold anything where text belongs. */
export const textOf = (value: unknown): string =>
  clip(typeof value === 'string' ? value : (JSON.stringify(value) ?? ''), LONGEST_BLOCK);

export const bullets = (kind: string, items: readonly Content[]): Content =>
  items.length > 0 && markup`<ul class="${kind}">${items.map((item) => markup`<li>${item}</li>`)}</ul>`;
