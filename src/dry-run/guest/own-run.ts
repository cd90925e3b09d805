import type { MadeUpAnswer } from '../../core/upstream.js';
import { parse, stringify } from './host.js';
import { readInput } from './input.js';
import { addOnce, addRow, trace } from './trace.js';

const OWN_STORAGE =
  /^https:\/\/api\.apify\.com\/+v2\/(?:key-value-stores\/default\/records\/([^?]+)|datasets\/default\/items)/;

const answerOf = (value: unknown): MadeUpAnswer => ({
  status: 200,
  contentType: 'application/json',
  body: stringify(value),
});

/** Code without the SDK reads its input and saves its results through Apify's API, which is no upstream. */
export function ownRunAnswer(method: string, url: string, body = '[]'): Promise<MadeUpAnswer> | undefined {
  const [isOwn, key] = OWN_STORAGE.exec(url) ?? [];
  if (!isOwn) return undefined;
  if (/^get$/i.test(method)) return key === 'INPUT' ? readInput().then(answerOf) : undefined;
  if (key) addOnce(trace.records, key);
  else [parse(body)].flat().forEach(addRow);
  return Promise.resolve(answerOf({}));
}
