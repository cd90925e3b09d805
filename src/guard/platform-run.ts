import type { ActorRun, ApifyClient, DownloadItemsFormat } from 'apify-client';
import { readingClient } from '../apify/api/actors.js';
import { apifyClient, requireToken } from '../apify/api/client.js';
import { ApiRefusal, answerTo, apiFailure } from '../apify/api/errors.js';
import { followRun } from '../apify/api/runs.js';
import { chargedUsd, type PricedActor, runBounds } from '../apify/pricing.js';
import { isFinal } from '../apify/run-status.js';
import { parseExact, stringifyExact } from '../json/exact.js';
import { unlessAborted } from '../system/abort.js';
import { causeOf, UserError } from '../system/errors.js';
import { GuardError } from './errors.js';
import type { ActorRunner, RunFunction, RunLimits } from './run.js';

/** An Actor stops when the next result would not fit under the cap, so it may spend a little less. */
const NEAR_CAP = 0.9;

export async function readPrices(name: string): Promise<PricedActor> {
  const actor = await answerTo(readingClient().actor(name).get());
  if (!actor) throw new UserError('Apify has no such Actor, or this token may not see it.');
  return actor;
}

function startFailure(error: unknown): GuardError {
  const failure = apiFailure(error);
  const { message, type, status, approvalUrl, isTemporary } = failure;
  if (type === 'invalid-input')
    return new GuardError('arguments', `${message} Ask the user for a value that fits; do not guess.`);
  if (!isTemporary && !(failure instanceof ApiRefusal))
    return new GuardError(
      'transport',
      `${message} A run may have started all the same, so a retry could be billed twice.`,
    );
  const cause = status === 429 ? 'Apify limits the rate of requests.' : message;
  return Object.assign(new GuardError('transport', `${cause} No run was started.`, isTemporary), { approvalUrl });
}

/** The rows are read as text, since apify-client's own parsing would round large integers. */
async function readRecords(client: ApifyClient, { defaultDatasetId }: ActorRun, limit: number): Promise<unknown[]> {
  const body = await answerTo(client.dataset(defaultDatasetId).downloadItems('json' as DownloadItemsFormat, { limit }));
  const records = parseExact(body.toString());
  if (!Array.isArray(records)) throw new UserError("Apify's answer is not the run's list of records.");
  return records;
}

/** Runs the very build that the policy was checked against: a later one could have a new default subject. */
export function platformRunner(
  actorId: string,
  build: string | undefined,
  priced: PricedActor,
  limits: RunLimits,
): ActorRunner {
  requireToken();
  const [starter, reader] = [apifyClient({ maxRetries: 0, timeoutSecs: 60 }), apifyClient({ timeoutSecs: 60 })];
  const { options, words } = runBounds(priced, limits);
  const { maxItems = Infinity, maxTotalChargeUsd = Infinity } = options;

  const run: RunFunction = async ({ input, signal, maxRecords }) => {
    // A cancelled call still waits for this, since only the answer names the run to abort.
    const started = await starter
      .actor(actorId)
      .start(stringifyExact(input), { build, contentType: 'application/json; charset=utf-8', ...options })
      .catch((error) => {
        throw startFailure(error);
      });
    try {
      const ended = isFinal(started.status) ? started : await followRun(reader, started.id, signal);
      const records =
        ended.status === 'SUCCEEDED' ? await unlessAborted(readRecords(reader, ended, maxRecords), signal) : [];
      return {
        status: ended.status,
        statusMessage: ended.statusMessage ?? undefined,
        runId: ended.id,
        records,
        reachedSpendCap: records.length >= maxItems || chargedUsd(ended) >= maxTotalChargeUsd * NEAR_CAP,
      };
    } catch (error) {
      const isLasting = error instanceof ApiRefusal && !error.isTemporary;
      const advice = signal.aborted ? '' : ' A retry starts a new run.';
      throw new GuardError('transport', causeOf(error) + advice, !isLasting, started.id);
    }
  };
  return { run, bounds: limits.maxUsd === undefined ? `${words}, with no cap in dollars: set "maxUsd"` : words };
}
