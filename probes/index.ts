import type { Probe } from '../src/core/probe.js';
import { blank } from './blank.js';
import { configured } from './configured.js';
import { empty } from './empty.js';
import { hostCalls } from './host-calls.js';
import { minimal } from './minimal.js';
import { nearMiss } from './near-miss.js';
import { noArguments } from './no-arguments.js';
import { nulls } from './nulls.js';
import { omitted } from './omitted.js';
import { pastLimit } from './past-limit.js';
import { prefill } from './prefill.js';
import { shown } from './shown.js';
import { specialName } from './special-name.js';
import { unlistedValue } from './unlisted-value.js';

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
];
