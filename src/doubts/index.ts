import { diffDoubts } from './diff.js';
import { dryRunDoubts } from './dry-run.js';
import { engineDoubts } from './engine.js';
import { liveDoubts } from './live.js';
import { platformDoubts } from './platform.js';
import { runDoubts } from './run.js';
import { sourceDoubts } from './sources.js';

/** Every reason for "could not tell", by code, with the function that words it. */
const DOUBTS = {
  ...sourceDoubts,
  ...platformDoubts,
  ...engineDoubts,
  ...dryRunDoubts,
  ...runDoubts,
  ...liveDoubts,
  ...diffDoubts,
};

export type DoubtCode = keyof typeof DOUBTS;

/** Why something could not be judged. Code reads `code` and `data`; only people read its words. */
export type Doubt = {
  [Code in DoubtCode]: Parameters<(typeof DOUBTS)[Code]> extends [infer Data]
    ? { code: Code; data: Data }
    : { code: Code; data?: undefined };
}[DoubtCode];

/** A clause with no capital and no full stop, to follow a target's name. */
export const doubtInWords = ({ code, data }: Doubt): string => (DOUBTS[code] as (data: unknown) => string)(data);

/** A user's probe gives its reason as text. */
export const asDoubt = (given: Doubt | string): Doubt =>
  typeof given === 'string' ? { code: 'stated', data: { reason: given } } : given;
