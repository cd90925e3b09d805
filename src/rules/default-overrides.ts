import { noDefault } from '../../probes/no-default.js';
import { findCall, getsFar, isFrom, isObserved, type ObservedCall } from '../core/calls.js';
import { defineRule } from '../core/rule.js';
import { holdsWords, mentions, traceOf } from '../core/traces.js';
import { quote } from '../text/words.js';
import { causeKey, distinctBy, observedCalls } from './observed/answers.js';

const courseOf = ({ observed }: ObservedCall) => JSON.stringify([causeKey(observed), traceOf(observed)]);

export const defaultOverrides = defineRule({
  severity: 'error',
  summary: 'A default takes the place of a subject that the agent did send.',
  *find(examination) {
    const tried = observedCalls(examination).filter((call) => isFrom(call, noDefault) && getsFar(call));
    const faults = tried.flatMap((call) => {
      const { field: subject = '', variant: field = '', observed } = call;
      const value = examination.fields.find(({ name }) => name === field)?.declared.default;
      const [removed, neither] = ['removed', 'neither'].map((step) =>
        findCall(examination, noDefault, subject, `${field}:${step}`),
      );
      if (!isObserved(removed) || !isObserved(neither) || !mentions(observed, value)) return [];
      // With the default out of the way the subject makes a difference, so the two are alternatives.
      const isAlternative =
        courseOf(removed) !== courseOf(neither) ||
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
    yield* distinctBy(faults, ({ field }) => field);
  },
  word: ({ field, value, subject, arguments: args }) => ({
    message: `The call ${quote(args)} is answered about ${quote(value)}: the default of "${field}" takes the place of "${subject}".`,
    advice:
      'Make the default a prefill. The platform fills a default in, so the code cannot tell it from a value that was sent.',
  }),
});
