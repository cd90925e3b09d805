import { setTimeout as sleep } from 'node:timers/promises';
import type { ActorRun, ApifyClient } from 'apify-client';
import { unlessAborted } from '../../system/abort.js';
import { UserError } from '../../system/errors.js';
import { isFinal } from '../run-status.js';
import { answerTo } from './errors.js';

const WAIT_SECS = 10;
/** In case the API answers at once, instead of waiting. */
const LEAST_POLL_MS = 250;

/** Never throws. False means that the run may still be going. */
export const abortRun = (client: ApifyClient, runId: string): Promise<boolean> =>
  client
    .run(runId)
    .abort()
    .then(
      () => true,
      () => false,
    );

/** The run is not followed any more: the signal fired, or the API failed. */
class RunAbandoned extends UserError {
  constructor(runId: string, wasAborted: boolean, cause?: string) {
    const fate = wasAborted ? 'was aborted' : 'could not be aborted, and may still be going';
    super(`${cause === undefined ? '' : `${cause} `}Run ${runId} ${fate}.`);
  }
}

/** Waits for a run to end. Whatever ends the wait early aborts the run too, and throws a RunAbandoned. */
export async function followRun(client: ApifyClient, runId: string, signal: AbortSignal): Promise<ActorRun> {
  let cause: string | undefined;
  try {
    while (!signal.aborted) {
      const askedAt = performance.now();
      const run = await unlessAborted(answerTo(client.run(runId).get({ waitForFinish: WAIT_SECS })), signal);
      if (run && isFinal(run.status)) return run;
      await sleep(Math.max(0, askedAt + LEAST_POLL_MS - performance.now()), undefined, { signal });
    }
  } catch (error) {
    if (!signal.aborted) cause = `The run cannot be followed: ${(error as UserError).message}`;
  }
  throw new RunAbandoned(runId, await abortRun(client, runId), cause);
}

/** The first rows of a run, and how many there are. A dataset's own count lags, so the rows have the last word. */
export async function readRows(client: ApifyClient, { defaultDatasetId }: ActorRun, limit: number) {
  const { items, total } = await answerTo(client.dataset(defaultDatasetId).listItems({ limit }));
  return {
    rows: items as unknown[],
    rowCount: items.length < limit ? items.length : Math.max(total || 0, items.length),
  };
}
