import { safeJson } from '../text/escape.js';
import { type Format, inSteps } from './format.js';

/** One target to a line, so that it streams and a committed baseline gives small diffs. */
export const json: Format = () => {
  let count = 0;
  return {
    begin: () => '{"formatVersion":1,"targets":[',
    ...inSteps({ prepare: safeJson, add: (text) => `${count++ > 0 ? ',' : ''}\n${text}` }),
    end: (summary) => `\n],"summary":${safeJson(summary)}}\n`,
  };
};
