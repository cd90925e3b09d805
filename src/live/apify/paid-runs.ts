import type { ActorRun } from 'apify-client';
import { followRun, readRows } from '../../apify/api/runs.js';
import { chargedUsd, chargesOf, type RunOptions } from '../../apify/pricing.js';
import type { Observation } from '../../core/observation.js';
import type { Call } from '../../core/report.js';
import { rowSchemaOf } from '../../core/row-schema.js';
import type { Examination } from '../../core/rule.js';
import { observeRun } from '../../engine/observe-run.js';
import { UserError } from '../../system/errors.js';
import type { CallResult } from '../tally.js';
import { callApify, type Hosted } from './refusals.js';

export const CALL_ACTOR = 'call-actor';
const ROWS_READ = 100;
/** The platform's own time limit comes first. This is for a run that it leaves in the queue. */
const PATIENCE_MS = 1000;

/** call-actor is sent what the tool's own route would have forwarded, and it has a check of its own. */
export const passesCallActor = (
  { model }: Examination,
  { route, predicted, upstream, withoutDefault }: Call,
): boolean =>
  route === 'tool' &&
  !upstream &&
  !withoutDefault &&
  model?.predict(predicted?.forwarded, CALL_ACTOR).verdict === 'accepted';

async function observe({ client }: Hosted, examination: Examination, run: ActorRun): Promise<Observation> {
  const { id: runId, status, exitCode, statusMessage } = run;
  const { target, fields } = examination;
  const page = await readRows(client, run, ROWS_READ);
  const needsLog = status !== 'SUCCEEDED' || page.rowCount === 0;
  const log = needsLog
    ? await client
        .run(runId)
        .log()
        .get()
        .catch(() => undefined)
    : undefined;

  return observeRun(
    {
      status,
      runId,
      exitCode: exitCode ?? undefined,
      statusMessage: statusMessage ?? undefined,
      ...page,
      charges: chargesOf(run),
      log,
    },
    {
      rowSchema: target.kind === 'actor' ? rowSchemaOf(target) : undefined,
      fieldNames: fields.map(({ name }) => name),
    },
  );
}

/** Starts one bounded run, follows it to its end and reads its rows. */
export async function payForRun(
  hosted: Hosted,
  examination: Examination,
  call: Call,
  callOptions: RunOptions,
): Promise<CallResult> {
  const input = call.predicted?.forwarded;
  const started = await callApify(hosted, CALL_ACTOR, {
    actor: examination.target.name,
    input,
    waitSecs: 0,
    callOptions,
  });
  const { runId, outcome, message } = started;
  if (outcome === 'refused' || outcome === 'failed') return { observed: started };
  if (runId === undefined) {
    const cause = outcome === 'accepted' ? undefined : (message ?? outcome);
    return { observed: started, halt: { code: 'run-unknown', data: { cause } } };
  }

  const { signal } = hosted.session.limits;
  const timeUp = AbortSignal.timeout(callOptions.timeout * 1000 + PATIENCE_MS);
  try {
    const run = await followRun(hosted.client, runId, AbortSignal.any([timeUp, ...(signal ? [signal] : [])]));
    const observed = await observe(hosted, examination, run);
    const hasSpentCap = chargesOf(run).length > 0 && chargedUsd(run) >= (callOptions.maxTotalChargeUsd ?? Infinity);
    const isCapped = run.status === 'ABORTED' || hasSpentCap;
    if (!isCapped || observed.outcome === 'succeeded') return { observed };
    return { observed: { outcome: 'still-running', runId, message: 'It was stopped early, perhaps by its cap.' } };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const ending = timeUp.aborted ? 'timed-out' : signal?.aborted ? 'still-running' : 'transport-failed';
    return {
      observed: { outcome: ending, runId, message: error.message },
      halt: ending === 'transport-failed' ? { code: 'api-failed', data: { cause: error.message } } : undefined,
    };
  }
}
