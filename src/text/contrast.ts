import { clip } from './words.js';

const SHOWN_LENGTH = 60;
const LEAD_IN = 20;

/** Two values as short JSON, each cut so that the place where they part stays in view. */
export function contrast(first: unknown, second: unknown, absent = 'absent'): string[] {
  const [here = absent, there = absent] = [first, second].map((value) => JSON.stringify(value));
  let shared = 0;
  while (shared < here.length && here[shared] === there[shared]) shared++;
  const from = shared > SHOWN_LENGTH - LEAD_IN ? shared - LEAD_IN : 0;
  return [here, there].map((text) => clip(from > 0 ? `…${text.slice(from)}` : text, SHOWN_LENGTH));
}
