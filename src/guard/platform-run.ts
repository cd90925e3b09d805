import type { ActorRun } from 'apify-client';
import { apifyClient, requireToken } from '../apify/api/client.js';
import { ApiRefusal, ApiUnusable, apiFailure, statusOf } from '../apify/api/errors.js';
import { followRun, isFinished, readRows } from '../apify/api/runs.js';
import { unlessAborted } from '../system/abort.js';
import { causeOf } from '../system/errors.js';
import { GuardError } from './errors.js';
import type { RunFunction } from './run.js';

/** An Actor stops when the next result would not fit under the cap, so a little is left. */
const NEARLY = 0.9;

function startFailure(error: unknown): GuardError {
  const failure = apiFailure(error);
  const { message } = failure;
  if ((error as { type?: string }).type === 'invalid-input')
    return new GuardError('arguments', `${message} Ask the user for a value that fits; do not guess.`);
  if (statusOf(error) === 429)
    return new GuardError('transport', 'Apify limits the rate of requests. No run was started.', true);
  if (error instanceof ApiUnusable) return new GuardError('transport', `${message} No run was started.`, true);
  if (failure instanceof ApiRefusal) return new GuardError('transport', `${message} No run was started.`);
  return new GuardError(
    'transport',
    `${message} A run may have started all the same, so a retry could be billed twice.`,
  );
}

function chargedUsd({ chargedEventCounts, pricingInfo, usageTotalUsd = 0 }: ActorRun): number {
  const events = pricingInfo?.pricingModel === 'PAY_PER_EVENT' ? pricingInfo.pricingPerEvent?.actorChargeEvents : {};
  const forEvents = Object.entries(chargedEventCounts ?? {}).reduce(
    (sum, [event, count]) => sum + count * (events?.[event]?.eventPriceUsd ?? 0),
    0,
  );
  return Math.max(forEvents, usageTotalUsd);
}

/** Runs the very build that the policy was checked against: a later one could have a new default subject. */
export function platformRun(actorId: string, build: string | undefined): RunFunction {
  requireToken();
  const [starter, reader] = [apifyClient({ maxRetries: 0, timeoutSecs: 60 }), apifyClient({ timeoutSecs: 60 })];
  return async ({ input, signal, timeoutSecs, maxUsd, maxRecords }) => {
    // A cancelled call still waits for this, since only the answer names the run to abort.
    const started = await starter
      .actor(actorId)
      .start(input, { build, timeout: timeoutSecs, maxTotalChargeUsd: maxUsd })
      .catch((error) => {
        throw startFailure(error);
      });
    try {
      const run = isFinished(started) ? started : await followRun(reader, started.id, signal);
      return {
        status: run.status,
        statusMessage: run.statusMessage ?? undefined,
        runId: run.id,
        records:
          run.status === 'SUCCEEDED' ? (await unlessAborted(readRows(reader, run, maxRecords), signal)).rows : [],
        reachedSpendCap: maxUsd !== undefined && chargedUsd(run) >= maxUsd * NEARLY,
      };
    } catch (error) {
      const advice = signal.aborted ? '' : ' A retry starts a new run.';
      throw new GuardError('transport', causeOf(error) + advice, !(error instanceof ApiRefusal), started.id);
    }
  };
}
