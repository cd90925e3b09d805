import { safeJson } from '../text/escape.js';
import { modelledServerOf } from './answer.js';
import type { Format } from './format.js';

/** Writes a list's items one to a line, so that the list streams and a committed file gives small diffs. */
export function listLines(): (item: string) => string {
  let count = 0;
  return (item) => `${count++ > 0 ? ',' : ''}\n${item}`;
}

export const json: Format<string> = (options) => ({
  begin: () => `{"formatVersion":1,"modelledServer":${safeJson(modelledServerOf(options))},"targets":[`,
  prepare: (target) => safeJson(target),
  add: listLines(),
  end: (summary) => `\n],"summary":${safeJson(summary)}}\n`,
});
