import { alone } from '../../probes/alone.js';
import { noDefault } from '../../probes/no-default.js';
import { failed, findCall, getsFar, isFrom, isObserved } from '../core/calls.js';
import { defineRule, type Examination, type Fault } from '../core/rule.js';
import { holdsWords, mentions, partsFilledBy, traceOf } from '../core/traces.js';
import { own } from '../json/values.js';
import { quote } from '../text/words.js';
import { causeKey, distinctBy, observedCalls } from './observed/answers.js';
import { errorWords, saying } from './observed/failures.js';

interface Data {
  field: string;
  value: unknown;
  subject: string;
  arguments?: unknown;
  /** The code's words, where it refuses to take the subject beside the default. */
  words?: string;
}

function clashes(examination: Examination): Fault<Data>[] {
  return [...examination.calls.values()]
    .filter(getsFar)
    .flatMap(({ field: subject = '', withoutDefault: field, variant }) => {
      const call = findCall(examination, alone, subject);
      if (field === undefined || variant !== `${field}:clashes` || !failed(call)) return [];
      const value = examination.fields.find(({ name }) => name === field)?.declared.default;
      const data = { field, value, subject, arguments: call.arguments, words: errorWords(call.observed) };
      return [{ field, at: ['properties', field, 'default'], call, data }];
    });
}

export const defaultOverrides = defineRule<Data>({
  severity: 'error',
  summary: 'A default takes the place of a subject that the agent did send.',
  *find(examination) {
    if (!examination.execution?.control) return;
    const tried = observedCalls(examination).filter((call) => isFrom(call, noDefault) && getsFar(call));
    const faults = tried.flatMap((call) => {
      const { field: subject = '', variant: field = '', observed } = call;
      const value = examination.fields.find(({ name }) => name === field)?.declared.default;
      const [removed, neither] = ['removed', 'neither'].map((step) =>
        findCall(examination, noDefault, subject, `${field}:${step}`),
      );
      if (!isObserved(removed) || !isObserved(neither) || !mentions(observed, value)) return [];
      // With the default out of the way the subject makes a difference, so the two are alternatives.
      const sent = own(call.arguments, examination.fields.find(({ name }) => name === subject)?.listedName ?? '');
      const isAlternative =
        partsFilledBy(sent, removed.observed, observed).length > 0 ||
        (failed(neither) && causeKey(removed.observed) !== causeKey(neither.observed)) ||
        (!observed.reads?.includes(subject) && removed.observed.reads?.includes(subject));
      if (!isAlternative) return [];
      // A run that did not get to its end might have used the subject later, as when two lists are worked in turn.
      const places = new Set(
        traceOf(observed).flatMap(({ place, text }) => (holdsWords(text, String(value)) ? place : [])),
      );
      const isSure = observed.exitCode === 0 || traceOf(removed.observed).some(({ place }) => places.has(place));
      if (observed.exitCode !== 0 && Array.isArray(value)) return [];
      const severity = isSure ? undefined : ('warning' as const);
      const data = { field, value, subject, arguments: call.arguments };
      return [{ severity, field, at: ['properties', field, 'default'], call, data }];
    });
    yield* distinctBy([...faults, ...clashes(examination)], ({ field }) => field);
  },
  word: ({ field, value, subject, arguments: args, words }) => ({
    message:
      words !== undefined
        ? `The call ${quote(args)} cannot work, since the default of "${field}" is sent beside "${subject}"${saying(words)}.`
        : `The call ${quote(args)} is answered about ${quote(value)}: the default of "${field}" takes the place of "${subject}".`,
    advice:
      'Make the default a prefill. The platform fills a default in, so the code cannot tell it from a value that was sent.',
  }),
});
