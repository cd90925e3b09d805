import { isDeepStrictEqual } from 'node:util';
import type { Break, BreakData } from '../core/breaks.js';
import { isAccepted } from '../core/calls.js';
import type { Finding } from '../core/report.js';
import type { Comparison } from '../diff/compare.js';
import { doubtInWords } from '../doubts/index.js';
import { withoutSecrets } from '../engine/conclude.js';
import { type JsonObject, leavesOf } from '../json/values.js';
import { breakingChange } from '../rules/breaking-change.js';
import { subjectsSent } from '../rules/observed/answers.js';
import { quote } from '../text/words.js';
import type { Checked, Repair } from './repair.js';

export const identity = ({ rule, field, host }: Pick<Finding, 'rule' | 'field' | 'host'>) =>
  JSON.stringify([rule, field, host]);

const errorsOf = ({ report }: Checked) => report.findings.filter(({ severity }) => severity === 'error');

/** Whether the old schema gave the code the same input for a finding's call. The fault was then there already. */
function isUncovered({ depth, call: id }: Finding, before: Checked, after: Checked): boolean {
  const call = after.examination.calls.get(id ?? '');
  if (!depth || !isAccepted(call)) return false;
  const forwarded = call.predicted?.forwarded ?? {};
  const [was, is] = [before, after].map(({ examination }) => examination.model?.platform.fill(forwarded));
  return isDeepStrictEqual(was, is);
}

/** Why repairs must not be written, judged by what `check` finds in their result. Undefined if they hold. */
export function faultInResult(repairs: readonly Repair[], before: Checked, after: Checked): string | undefined {
  const { report } = after;
  const defect = report.findings.find(({ rule }) => rule === 'invalid-schema');
  if (after.examination.schemaProblems.length > 0)
    return `Apify would not build the result${defect ? `: ${defect.message}` : ''}`;
  if (report.undetermined && !before.report.undetermined)
    return `the result could not be judged: ${report.undetermined}`;

  const named = (key: 'mends' | 'brings') =>
    repairs.flatMap((repair) => (repair[key] ?? []).map((rule) => identity({ rule, field: repair.field })));
  const known = new Set([...errorsOf(before).map(identity), ...named('brings')]);
  const newError = errorsOf(after).find((error) => !known.has(identity(error)) && !isUncovered(error, before, after));
  if (newError) return `it would bring a new ${newError.rule} error: ${newError.message}`;

  const mended = new Set(named('mends'));
  const notes = new Set(before.report.findings.filter(({ severity }) => severity === 'note').map(identity));
  const remaining = report.findings.find(
    (finding) => mended.has(identity(finding)) && (finding.severity !== 'note' || notes.has(identity(finding))),
  );
  return remaining && `${remaining.rule} would still report it`;
}

/** A repair may stop a call that names no subject, and otherwise change only what it intends of its own field. */
function isIntended({ data, field, call }: Break, repairs: readonly Repair[], { examination }: Checked): boolean {
  const least = examination.planning?.context.base.arguments ?? {};
  const addsNothing = Object.keys(data.arguments).every((key) => Object.hasOwn(least, key));
  const namesNothing = addsNothing && subjectsSent(examination, call).length === 0;
  const intents = repairs.filter((repair) => repair.field === field).map(({ intends }) => intends);
  switch (data.kind) {
    case 'code-fails':
    case 'code-gives-up':
      return namesNothing && repairs.some(({ intends }) => intends === 'omission');
    case 'required':
      return namesNothing && intents.includes('omission');
    case 'default':
      return intents.includes('omission');
    case 'narrowed':
      // Apify refuses an empty list for a required field, so a refused omission refuses that blank too.
      return intents.includes('items') || (intents.some(Boolean) && leavesOf(data.values).join('').trim() === '');
    default:
      return false;
  }
}

/** A call that the repairs refuse, or give another meaning, on purpose. */
export interface CallChange {
  field?: string;
  arguments: JsonObject;
  message: string;
}

function effectOf(data: BreakData, field: string | undefined): string {
  if (data.kind === 'required') return `A call without "${field}" is refused.`;
  if (data.kind !== 'narrowed') return breakingChange.word(data).message;
  return `A call with ${quote(data.arguments[String(data.path[0])])} for "${field}" is refused.`;
}

export function changeOf({ data, field }: Break, { examination }: Checked): CallChange {
  const shown = withoutSecrets(examination, data, []);
  return { field, arguments: shown.arguments, message: effectOf(shown, field) };
}

/** Why repairs must not be written, judged by the calls that they break. Undefined if they hold. */
export function faultInCalls(repairs: readonly Repair[], before: Checked, { breaks, doubt }: Comparison) {
  const broken = breaks.find((each) => !isIntended(each, repairs, before));
  if (broken)
    return `it would break a call: ${breakingChange.word(withoutSecrets(before.examination, broken.data, [])).message}`;
  return doubt && `it could not be proven: ${doubtInWords(withoutSecrets(before.examination, doubt, []))}`;
}
