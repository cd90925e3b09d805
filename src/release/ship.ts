import { loadTargets } from '../sources/load.js';
import { causeOf, UserError } from '../system/errors.js';
import { checkProblem, type Inspection, inspect, type ShipContext } from './inspect.js';
import type { Attempt } from './journal.js';
import type { Plan } from './plan.js';
import { ReleaseProblem } from './problem.js';
import { settle } from './settle.js';
import { shipActor } from './ship-actor.js';

interface ShipOptions {
  /** For each Actor's push and build together. */
  timeoutSecs: number;
  interrupted: AbortSignal;
  onStep(name: string, step: string): void;
  onShipped(attempt: Attempt): Promise<void>;
}

export interface ShipResult {
  /** Those that this run made or took up. */
  attempts: Attempt[];
  stop?: { name: string; problem: UserError };
  /** Why a version could not be given its own build tag back. */
  unsettled: { name: string; problem: UserError }[];
}

/** The plan may be many builds old by an Actor's turn, so both sides are read again. */
async function inspectAgain(planned: Inspection, context: ShipContext): Promise<Inspection> {
  const { folder, local } = planned;
  const targets = await loadTargets(folder, { owner: local.name.split('/')[0] });
  const target = targets.find(({ name }) => name === local.name);
  const found = target && (await inspect(target, context));
  if (found?.folder !== folder || found.tag !== planned.tag || found.version !== planned.version) {
    throw new ReleaseProblem('its name, version or tag has changed since the plan was made.');
  }
  const problem = found.refusal ? new ReleaseProblem(found.refusal) : checkProblem(found.local, context.config);
  if (problem) throw problem;
  return found;
}

const asProblem = (error: unknown) => (error instanceof UserError ? error : new UserError(causeOf(error)));

/** Carries out a plan, one Actor at a time, up to the first problem. Then it settles whatever is left half done. */
export function ship({ steps, resumes }: Plan, context: ShipContext, options: ShipOptions): Promise<ShipResult> {
  const { journal } = context;
  const { timeoutSecs, interrupted, onStep, onShipped } = options;
  return journal.exclusively(async () => {
    const release = resumes ?? { startedAt: new Date().toISOString(), waiting: [], attempts: [] };
    release.waiting = [...new Set([...release.waiting, ...steps.map(({ local }) => local.name)])];
    const ended = journal.attempts.filter(({ state }) => state !== 'pushing');
    const result: Omit<ShipResult, 'attempts'> = { unsettled: [] };

    for (const step of steps) {
      const { name } = step.local;
      // Held by name: Node can collect a timeout that only AbortSignal.any refers to, and it then never fires.
      const timeLimit = AbortSignal.timeout(timeoutSecs * 1000);
      const signal = AbortSignal.any([interrupted, timeLimit]);
      try {
        const found = await inspectAgain(step, context);
        signal.throwIfAborted();
        // Not before now, so that a release which never got to push does not hide the last one from --rollback.
        if (!journal.releases.includes(release)) journal.releases.push(release);
        await onShipped(await shipActor(found, { ...context, release, signal, say: (line) => onStep(name, line) }));
      } catch (error) {
        let problem = asProblem(error);
        if (interrupted.aborted) problem = new UserError('the release was interrupted.');
        else if (timeLimit.aborted && !(error instanceof UserError)) {
          problem = new ReleaseProblem(`its push and build took more than ${timeoutSecs} s. --timeout allows more.`);
        }
        result.stop = { name, problem };
        break;
      }
    }

    for (const attempt of journal.unsettled) {
      await settle(attempt, context).catch((error) =>
        result.unsettled.push({ name: attempt.name, problem: asProblem(error) }),
      );
    }
    return { ...result, attempts: journal.attempts.filter((attempt) => !ended.includes(attempt)) };
  });
}
