import type { HiddenLimit } from '../apify/hidden-limits.js';
import type { Schema } from '../json/schema.js';
import { textMissing } from './patterns.js';

/** A value just past a limit, and otherwise like the valid one. Undefined where nobody would send such a value. */
export function justPast({ keyword, limit }: HiddenLimit, schema: Schema, sample: () => unknown): unknown {
  if (typeof limit === 'string') return textMissing(limit);
  if (Array.isArray(limit)) return schema.type === 'array' ? ['not-a-listed-value'] : 'not-a-listed-value';
  const size = keyword.startsWith('min') ? limit - 1 : limit + 1;
  if (keyword === 'minimum' || keyword === 'maximum') return size;
  const valid = sample();
  if (keyword.endsWith('Length')) return (typeof valid === 'string' ? valid : '').padEnd(size, 'x').slice(0, size);
  if (keyword.endsWith('Properties'))
    return Object.fromEntries(Array.from({ length: size }, (_, n) => [`key${n}`, 'example']));
  const choices = schema.items?.enum;
  if (choices && choices.length < size) return undefined;
  return Array.isArray(valid) && valid.length > 0
    ? Array.from({ length: size }, (_, n) => choices?.[n] ?? valid[n % valid.length])
    : undefined;
}
