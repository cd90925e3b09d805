import type { Finding } from '../core/report.js';
import { findingKey } from '../engine/baseline.js';
import { safeJson } from '../text/escape.js';
import { modelledServerOf } from './answer.js';
import type { Format } from './format.js';
import { listLines } from './json.js';

/** A finding's words, data and call are kept only where it could not be recognised without them. */
function recognisable(finding: Finding): Partial<Finding> {
  const { rule, severity, field, host, depth, call, message, data } = finding;
  // A finding of a run counts as fixed only if its call was made again.
  const brief = { rule, severity, field, host, depth, call: depth && call };
  const candidates = [brief, { ...brief, call }, { ...brief, data }];
  const isEnough = (candidate: Partial<Finding>) =>
    findingKey({ message: '', ...candidate } as Finding) === findingKey(finding);
  return candidates.find(isEnough) ?? { ...brief, call, message, data };
}

/** Only what `--baseline` compares. Targets without findings stay, so that a namesake cannot take another's place. */
export const baseline: Format<string> = (options) => ({
  begin: () =>
    `{"formatVersion":1,"kind":"baseline","modelledServer":${safeJson(modelledServerOf(options))},"targets":[`,
  prepare: ({ name, path, depth, findings }) => safeJson({ name, path, depth, findings: findings.map(recognisable) }),
  add: listLines(),
  end: () => '\n]}\n',
});
