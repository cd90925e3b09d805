import { isPublishedName, loadTargets, PUBLISHED_PREFIX } from '../sources/load.js';
import { UserError } from '../system/errors.js';
import { namesTarget, withoutOwner } from '../text/name-pattern.js';
import { restoreSource } from './backup.js';
import type { ShipContext } from './inspect.js';
import type { Attempt, Journal } from './journal.js';
import { ReleaseProblem } from './problem.js';
import { RemoteActor, taggedId } from './remote-actor.js';
import { settle } from './settle.js';

async function namePatterns(paths: readonly string[]): Promise<string[]> {
  const localPaths = paths.filter((path) => !isPublishedName(path));
  const locals = localPaths.length > 0 ? await loadTargets(localPaths) : [];
  const missing = locals.find((target) => target.kind === 'unreadable' && target.doubt);
  if (missing) throw new UserError(`${missing.name} holds no Actor.`);
  return [
    ...locals.map(({ name }) => withoutOwner(name)),
    ...paths.filter(isPublishedName).map((path) => path.slice(PUBLISHED_PREFIX.length).replace('~', '/')),
  ];
}

/**
 * The attempts to undo, newest first: those of the last release, or of the last release that shipped each Actor named.
 * A second rollback finds nothing, and never goes further back.
 */
export async function planRollback(paths: readonly string[], { releases, attempts }: Journal): Promise<Attempt[]> {
  const patterns = await namePatterns(paths);
  const lastReleaseOf = (name: string) =>
    releases.findLast((release) => release.attempts.some((other) => other.name === name && other.state !== 'stopped'));
  const isChosen = (attempt: Attempt) =>
    paths.length === 0
      ? releases.at(-1)?.attempts.includes(attempt)
      : patterns.some((pattern) => namesTarget(pattern, attempt.name)) &&
        lastReleaseOf(attempt.name)?.attempts.includes(attempt);
  return attempts.filter((attempt) => ['shipped', 'pushing'].includes(attempt.state) && isChosen(attempt)).reverse();
}

async function restore(attempt: Attempt, context: ShipContext): Promise<void> {
  const { tag, previous, build } = attempt;
  if (attempt.state === 'pushing') await settle(attempt, context);
  const remote = new RemoteActor(context.client, attempt.actorId);
  const current = taggedId(await remote.read(), tag);
  if (current !== previous.id) {
    if (current !== build?.id) {
      throw new ReleaseProblem(`"${tag}" has been moved to another build since, so it was left there.`);
    }
    if (!(await remote.build(previous.id))) throw new ReleaseProblem(`Apify no longer has build ${previous.number}.`);
    await remote.moveTag(tag, previous);
  }
  await restoreSource(attempt, remote, context.journal);
  attempt.state = 'rolled-back';
}

/** Puts each real tag and source back. Unlike a release it goes on past a problem, since each Actor restored is a gain. */
export function rollBack(
  attempts: Attempt[],
  context: ShipContext,
  onDone: (attempt: Attempt, problem?: UserError) => Promise<void>,
): Promise<void> {
  const { journal } = context;
  return journal.exclusively(async () => {
    for (const attempt of attempts) {
      // What was rolled back is not to be resumed.
      for (const release of journal.releases) if (release.attempts.includes(attempt)) release.waiting = [];
      const problem = await restore(attempt, context).then(
        () => undefined,
        (error) => (error instanceof UserError ? error : Promise.reject(error)),
      );
      journal.save();
      await onDone(attempt, problem);
    }
  });
}
