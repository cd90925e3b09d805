import { getsFar, isFrom, isObserved, type ObservedCall } from '../../core/calls.js';
import type { Observation } from '../../core/observation.js';
import type { Call, Field } from '../../core/report.js';
import type { Examination } from '../../core/rule.js';
import { wordsIn } from '../../core/traces.js';
import { isBlank, isObject, leavesOf, own } from '../../json/values.js';
import { explains, isRemarkKey, ownWordsIn } from './words.js';

/** What a call brought back: results, only a reason, neither, or one row that may be either. */
export type Answer = 'results' | 'reason' | 'nothing' | 'unclear';

/** So many words that a good run does not say make a remark, in whatever language. */
const REMARK_WORDS = 3;

/** The calls that were really made, but for those that no agent could make, or that only happen to equal another. */
export function observedCalls({ calls, execution, planning }: Examination): ObservedCall[] {
  if (!execution || execution.doubt) return [];
  const unsent = planning?.probes.filter(({ depths }) => depths?.includes(execution.depth) === false) ?? [];
  const counts = (call: Call) => call.invited || execution.isListOnly || !isFrom(call, ...unsent);
  return [...calls.values()].filter(isObserved).filter((call) => !call.withoutDefault && counts(call));
}

export const controlOf = ({ execution }: Examination): ObservedCall | undefined =>
  isObserved(execution?.control) ? execution.control : undefined;

/** The control, if its rows are real ones. */
export function goodRunOf(examination: Examination): ObservedCall | undefined {
  const control = controlOf(examination);
  return control?.observed.outcome === 'succeeded' ? control : undefined;
}

/** The first item for each key. */
export function distinctBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): Item[] {
  const first = new Map<unknown, Item>();
  for (const item of items) if (!first.has(keyOf(item))) first.set(keyOf(item), item);
  return [...first.values()];
}

/** An error's words without the input that it may echo as JSON. */
export const withoutEcho = (words: string): string => words.replace(/\{\s*(".*)?\}/s, '');

/** The same for two failures that differ only in a count, an id or the input that they echo. */
export const causeKey = ({ message = '', hiddenFailure = message }: Observation): string =>
  withoutEcho(hiddenFailure).replace(/\d+/g, '');

const filledEntries = (row: unknown) =>
  Object.entries(isObject(row) ? row : {}).filter(([, value]) => value !== false && !isBlank(value));

export const filledKeys = (row: unknown): string[] => filledEntries(row).map(([key]) => key);

const rowsOf = ({ rows = [], lastRow }: Observation) => (lastRow === undefined ? rows : [...rows, lastRow]);

function isUnlike(row: unknown, usualRows: unknown[]): boolean {
  const keys = filledKeys(row);
  const usual = new Set(usualRows.flatMap(filledKeys));
  if (keys.some((key) => isRemarkKey(key) && !usual.has(key))) return true;
  return keys.filter((key) => usual.has(key)).length * 2 < Math.min(...usualRows.map((one) => filledKeys(one).length));
}

/** What the author's own code tells the agent: an Actor's status message, or the text of another tool's answer. */
export const saidBy = ({ model }: Examination, { statusMessage, crawl, message }: Observation): string | undefined =>
  model ? (crawl ? undefined : statusMessage) : message;

/** The words of a text that another lacks, apart from those that only repeat one of these values. */
function newWords(text: string | undefined, other: string | undefined, values: unknown): string[] {
  const known = new Set([...ownWordsIn(other), ...leavesOf(values).flatMap(wordsIn)]);
  return ownWordsIn(text).filter((word) => !known.has(word) && !known.has(`${word}s`) && !known.has(word.slice(0, -1)));
}

/** Whether a call that brought nothing says why. A text that a good run ends with too explains nothing. */
export function saysWhy(examination: Examination, { observed, arguments: args }: ObservedCall): boolean {
  const said = saidBy(examination, observed);
  const good = goodRunOf(examination);
  if (!good || good.observed === observed) return explains(said);
  const fresh = newWords(said, saidBy(examination, good.observed), args);
  // Another tool's text is its data, so only an Actor's status message is sure to be meant as a remark.
  const isRemark =
    examination.model !== undefined && good.observed.statusMessage !== undefined && fresh.length >= REMARK_WORDS;
  return fresh.length > 0 && (isRemark || explains(said));
}

export function answerOf(examination: Examination, call: ObservedCall): Answer {
  const { observed } = call;
  const { rowCount, rows = [], outcome } = observed;
  if (!examination.model || rowCount === undefined ? outcome !== 'succeeded' : rowCount === 0)
    return saysWhy(examination, call) ? 'reason' : 'nothing';

  const usualRows = goodRunOf(examination)?.observed.rows ?? [];
  const { noticeField } = examination.settings;
  if (noticeField !== undefined) {
    const usual = usualRows.filter((row) => !filledKeys(row).includes(noticeField));
    // A result may carry a notice too. It is still a result if it has all that the control's have.
    const isNotice = (row: unknown) =>
      filledKeys(row).includes(noticeField) &&
      !usual.some((result) => filledKeys(result).every((key) => filledKeys(row).includes(key)));
    return rows.length > 0 && rowsOf(observed).every(isNotice) ? 'reason' : 'results';
  }
  if (rowCount !== 1 || rows.length === 0) return 'results';
  const isOdd = usualRows.length > 0 ? isUnlike(rows[0], usualRows) : filledKeys(rows[0]).some(isRemarkKey);
  return isOdd ? 'unclear' : 'results';
}

/** Whether a run ended well, with ordinary rows that no made-up answer had a part in. */
export const gaveRows = (examination: Examination, call: ObservedCall): boolean =>
  call.observed.outcome === 'succeeded' &&
  !call.observed.isUpstreamMadeUp &&
  Boolean(call.observed.rowCount) &&
  answerOf(examination, call) === 'results';

/**
 * What a run that lacked a subject tells the agent, and a run that had one does not: its admission that it used an
 * example. `example` is that example, which an ordinary status message repeats as it would any subject.
 */
export function admissionIn(examination: Examination, call: ObservedCall, example: unknown): string | undefined {
  const others = observedCalls(examination).filter((other) => getsFar(other) && other.observed !== call.observed);
  const given = others.filter((other) => subjectsSent(examination, other).some(({ name }) => name === call.field));
  const usual = given.length > 0 ? given : others;
  const remarksOf = ({ observed }: ObservedCall) =>
    rowsOf(observed)
      .flatMap(filledEntries)
      .flatMap(([key, value]) => {
        const isRemark = key === examination.settings.noticeField || isRemarkKey(key);
        return isRemark ? leavesOf(value) : value === true ? [key] : [];
      });
  const usualRemarks = new Set(usual.flatMap(remarksOf));
  const remark = remarksOf(call).find((text) => !usualRemarks.has(text));
  const said = saidBy(examination, call.observed);
  const usuallySaid = usual.map(({ observed }) => saidBy(examination, observed)).join(' ');
  const isNew = newWords(said, usuallySaid, [example, call.arguments]).length >= REMARK_WORDS;
  return usual.length === 0 ? undefined : isNew ? said : remark;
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

/** The dry run is on by default and has no real upstream, so some of its findings are less severe. */
export const isDryRun = ({ execution }: Examination): boolean => execution?.depth === 'dry-run';

/** Python's SDK takes a status message only by its keyword, so advice has to be spelled for it. */
export const isInPython = ({ execution }: Examination): true | undefined =>
  execution?.sources?.some(({ file }) => file.endsWith('.py')) || undefined;
