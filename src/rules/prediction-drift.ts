import type { Verdict } from '../apify/model.js';
import type { Observation } from '../core/observation.js';
import type { Call } from '../core/report.js';
import type { Rule } from '../core/rule.js';
import { clip, listOf, quote } from '../text/words.js';

const ADVICE =
  'Trust the server over the prediction. If the published build is the one that was checked, Apify has changed: upgrade firstcall.';
const IN_WORDS: Record<Verdict, string> = {
  accepted: 'accepted',
  'rejected-by-server': 'refused by the server',
  'rejected-by-platform': 'refused by the platform',
};

/** What Apify's two checks made of a call. What the Actor's own code then did is no prediction's business. */
function verdictOf({ refusedBy, runId, outcome }: Observation): Verdict | undefined {
  if (refusedBy) return `rejected-by-${refusedBy}`;
  return runId !== undefined || outcome === 'accepted' ? 'accepted' : undefined;
}

function driftOf({ predicted, observed }: Call): string | undefined {
  const verdict = observed && verdictOf(observed);
  if (!predicted || !verdict) return undefined;
  if (verdict !== predicted.verdict) {
    const words = observed.refusedBy && observed.message ? ` (${clip(observed.message, 200)})` : '';
    return `was ${IN_WORDS[verdict]}${words}, and was predicted to be ${IN_WORDS[predicted.verdict]}`;
  }
  return observed.forwarded && `was forwarded as ${quote(observed.forwarded)}, not as ${quote(predicted.forwarded)}`;
}

export const predictionDrift: Rule = {
  severity: 'warning',
  summary: 'The server did not do what the model predicted.',
  *find({ calls, server }) {
    if (!server) return;
    if (server.listingDrift) yield { message: `The server ${server.listingDrift}.`, advice: ADVICE };
    const [call, ...others] = [...calls.values()].filter(driftOf);
    if (!call) return;
    const alike = others.length > 0 ? ` Other calls drifted too: ${listOf(others.map(({ id }) => id))}.` : '';
    yield { field: call.field, message: `The call "${call.id}" ${driftOf(call)}.${alike}`, advice: ADVICE, call };
  },
};
