import { CliHome } from './cli-home.js';
import type { ShipContext } from './inspect.js';
import type { Attempt } from './journal.js';
import { RemoteActor, taggedId, versionOf } from './remote-actor.js';

/**
 * Ends an attempt, however far it got: no build of it runs on, its version has its own tag back, and the candidate tag
 * is gone. It never moves the real tag, and can be repeated if it is cut short.
 */
export async function settle(attempt: Attempt, { client, journal }: Omit<ShipContext, 'config'>): Promise<void> {
  const { build, version, candidateTag } = attempt;
  const remote = new RemoteActor(client, attempt.actorId);
  await new CliHome(candidateTag).clearLeftovers();
  if (build) await remote.abortIfRunning(build.id);

  let actor = await remote.find();
  if (actor && versionOf(actor, version)?.buildTag === candidateTag) {
    attempt.isUploaded = true;
    // A CLI that was cut off may have started a build without saying which.
    await remote.abortBuildsSince(version, new Date(attempt.pushedAt));
    await remote.setVersionTag(version, attempt.versionTag);
    actor = await remote.read();
  }
  if (actor && taggedId(actor, candidateTag)) await remote.removeTag(candidateTag);

  const later = journal.attempts.slice(journal.attempts.indexOf(attempt) + 1);
  const next = later.find(({ actorId, tag }) => actorId === attempt.actorId && tag === attempt.tag);
  // Where the real tag was when this attempt ended. A later one may have moved it on.
  const liveId = next ? next.previous.id : actor && taggedId(actor, attempt.tag);
  attempt.state = build && build.id === liveId ? 'shipped' : 'stopped';
  for (const release of attempt.state === 'shipped' && !next ? journal.releases : []) {
    release.waiting = release.waiting.filter((name) => name !== attempt.name);
  }
  journal.save();
}
