import { base } from '../../probes/base.js';
import { hostCalls } from '../../probes/host-calls.js';
import { optional } from '../../probes/optional.js';
import { prefill } from '../../probes/prefill.js';
import { urlList } from '../../probes/url-list.js';
import { findCall, isFrom, type ObservedCall } from '../core/calls.js';
import { defineRule, type Examination } from '../core/rule.js';
import { quote } from '../text/words.js';
import { causeKey, controlOf, distinctBy, isDryRun, observedCalls } from './observed/answers.js';
import { errorWords, failsForInput, gaveUp, saying } from './observed/failures.js';
import { placesOf } from './observed/source-text.js';
import { undeclaredNameIn } from './observed/words.js';

/** Code that is handed to a browser, or that comes from a page, has globals of its own. */
const RUNS_OTHER_CODE = /\b(evaluate\w*|eval|Function|waitForFunction|addInitScript|runIn\w+Context)\(/;

interface Data {
  arguments?: unknown;
  words: string;
  isMadeUp?: boolean;
  isAfterRequest?: boolean;
}

/** Whether the code crashes whatever it is sent, as code that cannot be parsed does. */
export const alwaysCrashes = (examination: Examination): boolean =>
  !controlOf(examination) && findCall(examination, base)?.observed?.outcome === 'crashed';

export const toolCrashes = defineRule<Data>({
  severity: 'error',
  summary: 'An allowed call ends in a programming error or ends the server, or the code cannot be parsed.',
  *find(examination) {
    const crashes = observedCalls(examination).filter((call) => call.observed.outcome === 'crashed' && gaveUp(call));
    const hasOwnRule = (call: ObservedCall) =>
      failsForInput(examination, call) || (isFrom(call, prefill) && !alwaysCrashes(examination));
    const reported = new Set(crashes.filter(hasOwnRule).map(({ observed }) => causeKey(observed)));
    const rest = crashes.filter(
      (call) =>
        !reported.has(causeKey(call.observed)) &&
        !isFrom(call, urlList, hostCalls) &&
        call.route !== 'platform' &&
        call.arguments !== undefined &&
        examination.allows(call),
    );
    rest.sort((a, b) => Number(b.invited ?? false) - Number(a.invited ?? false));
    for (const call of distinctBy(rest, ({ observed }) =>
      observed.location ? JSON.stringify(observed.location) : causeKey(observed),
    )) {
      const isMadeUp = examination.madeUpIn(call).length > 0;
      const data = { arguments: call.arguments, words: errorWords(call.observed), isMadeUp };
      // Options are often text in a format that only their description gives, and that a made-up value lacks.
      const isMisformed =
        isMadeUp && isDryRun(examination) && isFrom(call, optional) && !/not (a function|defined)/.test(data.words);
      yield {
        severity: isMisformed ? 'warning' : undefined,
        field: call.field,
        location: call.observed.location,
        call,
        data,
      };
    }
    const later = observedCalls(examination).filter(
      ({ observed }) => observed.outcome === 'requested' && undeclaredNameIn(observed.message),
    );
    for (const call of distinctBy(later, ({ observed }) => causeKey(observed))) {
      const words = errorWords(call.observed);
      const [place] = placesOf(examination, undeclaredNameIn(words) ?? words);
      const source = examination.execution?.sources?.find(({ file }) => file === place?.location.file)?.text ?? '';
      if (place && !RUNS_OTHER_CODE.test(source))
        yield { location: call.observed.location ?? place.location, call, data: { words, isAfterRequest: true } };
    }
  },
  word: ({ arguments: args, words, isMadeUp, isAfterRequest }) => ({
    message: isAfterRequest
      ? `Once its upstream has answered, the code can crash${saying(words)}.`
      : `The listing allows ${quote(args, 100)}${isMadeUp ? ', which holds a made-up value' : ''}, and that call crashes${saying(words)}.`,
    advice: 'Mend the code. Where a value will not do, say so in an error that the agent can act on.',
  }),
});
