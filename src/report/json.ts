import { safeJson } from '../text/escape.js';
import type { Format } from './format.js';

/** One target to a line, so that it streams and a committed baseline gives small diffs. */
export const json: Format = () => {
  let count = 0;
  return {
    begin: () => '{"formatVersion":1,"targets":[',
    target: (target) => `${count++ > 0 ? ',' : ''}\n${safeJson(target)}`,
    end: (summary) => `\n],"summary":${safeJson(summary)}}\n`,
  };
};
