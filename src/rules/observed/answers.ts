import type { Observation } from '../../core/observation.js';
import type { Call, Field } from '../../core/report.js';
import type { Examination } from '../../core/rule.js';
import { isBlank, isObject, own } from '../../json/values.js';
import { spaced } from '../../text/words.js';
import { explains, isRemarkKey, mentionsExample } from './words.js';

export type ObservedCall = Call & { observed: Observation };

/** What a call brought back: results, only a reason, neither, or one row that may be either. */
export type Answer = 'results' | 'reason' | 'nothing' | 'unclear';

/** Whether a call was really made, and its ending can be judged. */
export const isObserved = (call: Call | undefined): call is ObservedCall =>
  call?.observed !== undefined && call.undetermined === undefined;

export function observedCalls({ calls }: Examination): ObservedCall[] {
  const observed: ObservedCall[] = [];
  for (const call of calls.values()) if (isObserved(call)) observed.push(call);
  return observed;
}

export const endedWell = ({ outcome }: Observation): boolean => outcome === 'succeeded' || outcome === 'empty';

/** The call that the others are compared with. */
export const controlOf = ({ calls }: Examination): ObservedCall | undefined =>
  ['typical', 'prefill', 'minimal'].map((id) => calls.get(id)).find(isObserved);

const filledEntries = (row: unknown) =>
  Object.entries(isObject(row) ? row : {}).filter(([, value]) => value !== false && !isBlank(value));

const filledKeys = (row: unknown) => filledEntries(row).map(([key]) => key);

const rowsOf = ({ rows = [], lastRow }: Observation) => (lastRow === undefined ? rows : [...rows, lastRow]);

function isUnlike(row: unknown, usualRows: unknown[]): boolean {
  const keys = filledKeys(row);
  const usual = new Set(usualRows.flatMap(filledKeys));
  if (keys.some((key) => isRemarkKey(key) && !usual.has(key))) return true;
  return keys.filter((key) => usual.has(key)).length * 2 < Math.min(...usualRows.map((one) => filledKeys(one).length));
}

/** An Actor speaks through its status message, and any other tool through its answer's text. */
export const saysWhy = ({ model }: Examination, { statusMessage, message }: Observation): boolean =>
  explains(model ? statusMessage : message);

export function answerOf(examination: Examination, observed: Observation): Answer {
  const { rowCount, rows = [], outcome } = observed;
  if (rowCount === undefined ? outcome !== 'succeeded' : rowCount === 0)
    return saysWhy(examination, observed) ? 'reason' : 'nothing';

  const { noticeField } = examination.settings;
  if (noticeField !== undefined) {
    const usual = controlOf(examination)?.observed.rows?.filter((row) => !filledKeys(row).includes(noticeField)) ?? [];
    // A result may carry a notice too. It is still a result if it has all that the control's have.
    const isNotice = (row: unknown) =>
      filledKeys(row).includes(noticeField) &&
      !usual.some((result) => filledKeys(result).every((key) => filledKeys(row).includes(key)));
    return rows.length > 0 && rowsOf(observed).every(isNotice) ? 'reason' : 'results';
  }
  if (rowCount !== 1 || rows.length === 0) return 'results';
  const usualRows = controlOf(examination)?.observed.rows ?? [];
  const isOdd = usualRows.length > 0 ? isUnlike(rows[0], usualRows) : filledKeys(rows[0]).some(isRemarkKey);
  return isOdd ? 'unclear' : 'results';
}

/** Whether a run ended well, with ordinary rows. */
export const gaveRows = (examination: Examination, { observed }: ObservedCall): boolean =>
  observed.outcome === 'succeeded' && Boolean(observed.rowCount) && answerOf(examination, observed) === 'results';

/** Whether the output tells the agent that it is about an example. */
export function admitsExample({ settings }: Examination, observed: Observation): boolean {
  const admits = ([key, value]: [string, unknown]) =>
    key === settings.noticeField || isRemarkKey(key)
      ? mentionsExample(JSON.stringify(value))
      : value === true && mentionsExample(spaced(key));
  return mentionsExample(observed.statusMessage) || rowsOf(observed).flatMap(filledEntries).some(admits);
}

/** Whether the rows hold a value, or a part of it. */
export function rowsMention(observed: Observation, value: unknown): boolean {
  if (typeof value === 'object' && value !== null)
    return Object.values(value).some((part) => rowsMention(observed, part));
  if (typeof value !== 'string' || isBlank(value)) return false;
  return JSON.stringify(rowsOf(observed)).toLowerCase().includes(JSON.stringify(value).slice(1, -1).toLowerCase());
}

/** The subjects that a call itself names. */
export const subjectsSent = ({ fields }: Examination, call: Call): Field[] =>
  fields.filter(({ kind, listedName }) => kind === 'subject' && !isBlank(own(call.arguments, listedName)));

/** Whether the tool's code gets any subject, from the call or from a default. */
export const getsSubject = (examination: Examination, call: Call): boolean =>
  subjectsSent(examination, call).length > 0 ||
  examination.fields.some(
    ({ kind, listedName, declared }) =>
      kind === 'subject' && own(call.arguments, listedName) === undefined && !isBlank(declared.default),
  );
