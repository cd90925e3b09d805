import { CliHome } from './cli-home.js';
import type { ShipContext } from './inspect.js';
import { type Attempt, isCandidateTag } from './journal.js';
import { RemoteActor, taggedId, versionOf } from './remote-actor.js';

/**
 * Ends an attempt, however far it got: no build of it runs on, its version has its own tag back, and the candidate tag
 * is gone. It never moves the real tag, and can be repeated if it is cut short.
 */
export async function settle(attempt: Attempt, { client, journal }: Omit<ShipContext, 'config'>): Promise<void> {
  const { build, version } = attempt;
  const remote = new RemoteActor(client, attempt.actorId);
  await new CliHome(attempt.candidateTag).clearLeftovers();
  if (build) await remote.abortIfRunning(build);

  const actor = await remote.find();
  const versionTag = actor && versionOf(actor, version)?.buildTag;
  if (isCandidateTag(versionTag)) await remote.setVersionTag(version, attempt.versionTag);
  await remote.removeTags(Object.keys(actor?.taggedBuilds ?? {}).filter(isCandidateTag));

  const isLive = actor && build && taggedId(actor, attempt.tag) === build.id;
  const isUploaded = !isLive && versionTag === attempt.candidateTag;
  attempt.leftAt = isUploaded ? (await remote.read()).modifiedAt?.toISOString() : undefined;
  attempt.state = isLive ? 'shipped' : 'stopped';
  for (const release of isLive ? journal.releases : []) {
    release.waiting = release.waiting.filter((name) => name !== attempt.name);
  }
  journal.save();
}
