import { urlList } from '../../probes/url-list.js';
import { failed, isFrom } from '../core/calls.js';
import { defineRule, type Examination, type Fault } from '../core/rule.js';
import { controlOf, isDryRun, isInPython, observedCalls } from './observed/answers.js';
import { errorWords, failAdvice, failsForInput, gaveUp, saying } from './observed/failures.js';

const INVALID_PARAMS = -32602;
const FIRST_REVISION = '2025-11-25';

/** `words` are those of an Actor's log. Without them, a server answered with a protocol error. */
type Data = { words?: string; isPython?: boolean };

function inLogOnly(examination: Examination): Fault<Data> | undefined {
  const unseen = observedCalls(examination).filter((call) => failed(call) && gaveUp(call) && call.observed.isOnlyInLog);
  // `listed-call-fails` says the same of the calls that it reports.
  if (!controlOf(examination) || unseen.some((call) => isFrom(call, urlList) || failsForInput(examination, call)))
    return undefined;
  const call = unseen.find(({ observed }) => observed.outcome !== 'crashed' && observed.message);
  if (!call) return undefined;
  const { location } = call.observed;
  return {
    severity: isDryRun(examination) ? 'note' : undefined,
    location,
    call,
    data: { words: errorWords(call.observed), isPython: isInPython(examination) },
  };
}

function asProtocolError(examination: Examination): Fault<Data> | undefined {
  const { server } = examination;
  if (!server || server.isApify || server.revision < FIRST_REVISION) return undefined;
  const call = observedCalls(examination).find(
    ({ observed, arguments: args }) => args && observed.outcome === 'refused' && observed.code === INVALID_PARAMS,
  );
  return call && { call, data: {} };
}

export const refusalNotShown = defineRule<Data>({
  severity: 'warning',
  summary: 'A call is turned down, and the model is not shown why.',
  find: (examination) => [(examination.model ? inLogOnly : asProtocolError)(examination) ?? []].flat(),
  word: ({ words, isPython: inPython }) =>
    words === undefined
      ? {
          message: `Bad arguments are refused with the JSON-RPC error ${INVALID_PARAMS}, which the model may never see.`,
          advice: `Answer with a result that has \`isError: true\` and says what to change, as MCP asks from ${FIRST_REVISION} on.`,
        }
      : {
          message: `The agent sees only FAILED, since the reason is only in the log${saying(words)}.`,
          advice: failAdvice(inPython),
        },
});
