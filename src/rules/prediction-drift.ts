import type { Verdict } from '../apify/model.js';
import { VERDICT_LABELS } from '../core/calls.js';
import type { Observation } from '../core/observation.js';
import type { Call } from '../core/report.js';
import { defineRule } from '../core/rule.js';
import { clip, listOf, quote } from '../text/words.js';

const ADVICE =
  'Trust the server over the prediction. If the published build is the one that was checked, Apify has changed: upgrade firstcall.';

/** What Apify's two checks made of a call. What the Actor's own code then did is no prediction's business. */
function verdictOf({ refusedBy, runId, outcome }: Observation): Verdict | undefined {
  if (refusedBy) return `rejected-by-${refusedBy}`;
  return runId !== undefined || outcome === 'accepted' ? 'accepted' : undefined;
}

interface Data {
  /** How the listing differs. Absent for a call that drifted. */
  listingDrift?: string;
  call?: string;
  verdict?: Verdict;
  words?: string;
  expected?: Verdict;
  /** What was forwarded, and what was predicted to be. */
  values?: unknown[];
  calls?: string[];
}

function driftOf({ id, predicted, observed }: Call): Data | undefined {
  const verdict = observed && verdictOf(observed);
  if (!predicted || !verdict) return undefined;
  if (verdict !== predicted.verdict)
    return { call: id, verdict, expected: predicted.verdict, words: observed.refusedBy && observed.message };
  return observed.forwarded && { call: id, values: [observed.forwarded, predicted.forwarded] };
}

function callInWords({ call, verdict, expected, words, values = [], calls = [] }: Data): string {
  const drift =
    verdict && expected
      ? `was ${VERDICT_LABELS[verdict]}${words ? ` (${clip(words, 200)})` : ''}, and was predicted to be ${VERDICT_LABELS[expected]}`
      : `was forwarded as ${quote(values[0])}, not as ${quote(values[1])}`;
  return `The call "${call}" ${drift}.${calls.length > 0 ? ` Other calls drifted too: ${listOf(calls)}.` : ''}`;
}

export const predictionDrift = defineRule<Data>({
  severity: 'warning',
  summary: 'The server did not do what the model predicted.',
  *find({ calls, server }) {
    if (!server) return;
    if (server.listingDrift) yield { data: { listingDrift: server.listingDrift } };
    const [call, ...others] = [...calls.values()].filter(driftOf);
    if (call) yield { field: call.field, call, data: { ...driftOf(call), calls: others.map(({ id }) => id) } };
  },
  word: (data) => ({
    message: data.listingDrift ? `The server ${data.listingDrift}.` : callInWords(data),
    advice: ADVICE,
  }),
});
