import type { Observation } from '../core/observation.js';
import { isObject, mapValues } from '../json/values.js';
import { clip } from '../text/words.js';

const KEPT = { items: 20, text: 500, log: 2000, requests: 3 };

/** A copy of a value with its long texts and lists cut. Secrets must be hidden first, or a part of one is left. */
export function shortened<T>(value: T): T {
  if (typeof value === 'string') return clip(value, KEPT.text) as T;
  if (Array.isArray(value)) return value.slice(0, KEPT.items).map(shortened) as T;
  return (isObject(value) ? mapValues(value, shortened) : value) as T;
}

export const shortObservation = ({ log, requests, ...rest }: Observation): Observation => ({
  ...shortened({ ...rest, requests: requests?.slice(0, KEPT.requests) }),
  log: log?.slice(-KEPT.log),
});
