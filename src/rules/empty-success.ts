import type { Rule } from '../core/rule.js';
import { listOf, quote } from '../text/words.js';
import { answerOf, type ObservedCall, observedCalls } from './observed/answers.js';
import { swallowedIn } from './swallowed-failure.js';

export const emptySuccess: Rule = {
  severity: 'warning',
  summary: 'A call succeeds with no rows, and gives no reason.',
  *find(examination) {
    const { model, fields, isMadeUp } = examination;
    const observed = observedCalls(examination);
    // Nothing is the right answer about a made-up value, unless another call got results with it.
    const madeUpWorks = observed.some((call) => call.observed.outcome === 'succeeded' && isMadeUp(call));
    // So is it about a blank that another server's listing demands be filled.
    const asksForNothing = ({ probe, field }: ObservedCall) =>
      !model && probe === 'blank' && fields.some(({ name, listedRequired }) => name === field && listedRequired);
    const [call, ...others] = observed.filter(
      (candidate) =>
        candidate.observed.outcome === 'empty' &&
        // host-call-fails reports these.
        candidate.probe !== 'host' &&
        !asksForNothing(candidate) &&
        answerOf(examination, candidate.observed) === 'nothing' &&
        swallowedIn(examination, candidate) === undefined &&
        (madeUpWorks || !isMadeUp(candidate)),
    );
    if (!call) return;
    const alike = others.filter((other) => other.observed !== call.observed).map(({ id }) => id);
    yield {
      field: call.field,
      message: `${quote(call.arguments, 100)} succeeds with no ${model ? 'rows' : 'results'}, and the agent is not told why.${alike.length > 0 ? ` The same goes for ${listOf(alike)}.` : ''}`,
      advice: model
        ? 'Say why in the status message, as in `Actor.exit("No lead scored 90 or more")`. The agent is shown it, and unlike a row it is never billed.'
        : 'Say in the answer why there is nothing, and what to change.',
      call,
    };
  },
};
