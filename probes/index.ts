import type { Probe } from '../src/core/probe.js';
import { alone } from './alone.js';
import { base } from './base.js';
import { blank } from './blank.js';
import { blankFilter } from './blank-filter.js';
import { bound } from './bound.js';
import { choice } from './choice.js';
import { configured } from './configured.js';
import { empty } from './empty.js';
import { filled } from './filled.js';
import { hostCalls } from './host-calls.js';
import { leftOut } from './left-out.js';
import { lowLimit } from './low-limit.js';
import { minimal } from './minimal.js';
import { nearMiss } from './near-miss.js';
import { noArguments } from './no-arguments.js';
import { noDefault } from './no-default.js';
import { nulls } from './nulls.js';
import { omitted } from './omitted.js';
import { optional } from './optional.js';
import { otherValue } from './other-value.js';
import { pastLimit } from './past-limit.js';
import { prefill } from './prefill.js';
import { shown } from './shown.js';
import { specialName } from './special-name.js';
import { strictest } from './strictest.js';
import { together } from './together.js';
import { typical } from './typical.js';
import { unlistedValue } from './unlisted-value.js';
import { upstreamDown } from './upstream-down.js';
import { upstreamEmpty } from './upstream-empty.js';
import { urlList } from './url-list.js';

export const builtInProbes: readonly Probe[] = [
  prefill,
  empty,
  noArguments,
  minimal,
  shown,
  omitted,
  blank,
  nulls,
  pastLimit,
  nearMiss,
  unlistedValue,
  specialName,
  hostCalls,
  configured,
  typical,
  base,
  alone,
  filled,
  together,
  leftOut,
  otherValue,
  choice,
  optional,
  bound,
  lowLimit,
  strictest,
  blankFilter,
  urlList,
  upstreamEmpty,
  upstreamDown,
  noDefault,
];

/** A user's own calls are sent as they are, and before most built-in ones. */
export const withOwnProbes = (own: readonly Probe[] = []): Probe[] => [
  ...builtInProbes,
  ...own.map((probe) => ({ priority: 10, mayBreakListing: true, ...probe, calls: probe.calls.bind(probe) })),
];
