import { restoreSource } from './backup.js';
import type { ShipContext } from './inspect.js';
import type { Attempt } from './journal.js';
import { PushFolder } from './push-folder.js';
import { RemoteActor, taggedId, versionOf } from './remote-actor.js';

/**
 * Ends an attempt, however far it got: no build of it runs on, its version has its own tag back, and the candidate tag
 * is gone. Unless it was shipped, the old source is back too. It never moves the real tag, and can be repeated.
 */
export async function settle(attempt: Attempt, { client, journal }: Omit<ShipContext, 'config'>): Promise<void> {
  const { build, version, candidateTag } = attempt;
  const remote = new RemoteActor(client, attempt.actorId);
  new PushFolder(candidateTag).remove();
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
  const isShipped = build !== undefined && build.id === liveId;
  if (actor && !isShipped && !next) await restoreSource(attempt, remote, journal);
  attempt.state = isShipped ? 'shipped' : 'stopped';
  for (const release of isShipped && !next ? journal.releases : []) {
    release.waiting = release.waiting.filter((name) => name !== attempt.name);
  }
  journal.save();
}
