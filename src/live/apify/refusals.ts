import type { ApifyClient } from 'apify-client';
import { apiFailure, statusOf } from '../../apify/api/errors.js';
import { abortRun } from '../../apify/api/runs.js';
import { WAIT_SECS } from '../../apify/names.js';
import { isRefused } from '../../core/calls.js';
import type { Call } from '../../core/report.js';
import type { Examination } from '../../core/rule.js';
import { type Doubt, doubtInWords } from '../../doubts/index.js';
import { conclude } from '../../engine/conclude.js';
import { causeOf } from '../../system/errors.js';
import type { Session } from '../connection/session.js';
import { orNoAnswer } from '../observe-reply.js';
import type { Route } from '../replay.js';
import type { CallResult } from '../tally.js';
import { readApifyReply } from './reply.js';

export interface Hosted {
  session: Session;
  client: ApifyClient;
}

/** Ctrl-C waits for the answer to a call that is out, since only the answer names the run to abort. */
export const callApify = async ({ session }: Hosted, name: string, args: object) =>
  readApifyReply(await orNoAnswer(session.request('tools/call', { name, arguments: args }, { signal: undefined })));

async function sendToServer(hosted: Hosted, name: string, call: Call): Promise<CallResult> {
  const observed = await callApify(hosted, name, { ...call.arguments, [WAIT_SECS]: 0 });
  if (observed.outcome === 'refused') return { observed };
  const { runId, outcome, message } = observed;
  if (runId === undefined) {
    const cause = outcome === 'accepted' ? undefined : (message ?? outcome);
    return { observed, halt: { code: 'refusal-missed', data: { cause } } };
  }
  const halt: Doubt = { code: 'unexpected-run', data: { runId, isAborted: await abortRun(hosted.client, runId) } };
  return { observed: { ...observed, message: doubtInWords(halt) }, halt };
}

async function askPlatform(
  { client }: Hosted,
  actorId: string,
  build: string | undefined,
  call: Call,
): Promise<CallResult> {
  try {
    await client.actor(actorId).validateInput(call.predicted?.forwarded, { build });
    return { observed: { outcome: 'accepted' } };
  } catch (error) {
    const message = causeOf(error).replace(/^Input is not valid: /, '');
    if (statusOf(error) === 400) return { observed: { outcome: 'refused', refusedBy: 'platform', message } };
    return { halt: { code: 'validation-failed', data: { cause: apiFailure(error).message } } };
  }
}

/** Whether the server should refuse a call even with `waitSecs: 0` in it, which a run's id must not have to wait for. */
function isRefusedAsSent({ model }: Examination, { arguments: args, route }: Call): boolean {
  if (route !== 'tool' || args === undefined || Object.hasOwn(args, WAIT_SECS)) return false;
  return model?.predict({ ...args, [WAIT_SECS]: 0 }).verdict === 'rejected-by-server';
}

/** The calls that should start nothing. Those that a finding cites come first. */
export function refusalRoute(hosted: Hosted, examination: Examination, build: string | undefined): Route {
  const { tool, target, calls } = examination;
  const cited = conclude(examination).findings.flatMap(({ call }) => calls.get(call ?? '') ?? []);
  const isForPlatform = ({ predicted }: Call) => predicted?.verdict === 'rejected-by-platform';
  const refused = [...new Set([...cited, ...calls.values()])].filter(isRefused);
  return {
    examination,
    calls: refused.filter((call) => isForPlatform(call) || isRefusedAsSent(examination, call)),
    via: (call) => (isForPlatform(call) ? 'validate-input' : undefined),
    send: (call) =>
      isForPlatform(call)
        ? askPlatform(hosted, target.name, build, call)
        : sendToServer(hosted, tool?.name ?? '', call),
  };
}
