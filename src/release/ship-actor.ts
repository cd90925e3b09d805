import { examineTarget } from '../check.js';
import { publishedDiffers } from '../rules/published-differs.js';
import { lastLines, push } from './apify-cli.js';
import { holdsFilesOf, isUnchangedSince } from './changes.js';
import type { Inspection, ShipContext } from './inspect.js';
import { type Attempt, type BuildRef, type Journal, newCandidateTag, type Release } from './journal.js';
import { ReleaseProblem } from './problem.js';
import { hasEnded, RemoteActor, refOf, taggedId, versionOf } from './remote-actor.js';
import { settle } from './settle.js';
import { comparedWith } from './verify.js';

interface Shipping extends ShipContext {
  release: Release;
  /** Fires at the time limit, or when the user interrupts. */
  signal: AbortSignal;
  say(line: string): void;
}

/** The build that a killed release was waiting for, if it is still the one to ship. */
async function awaitedBuild(attempt: Attempt, found: Inspection, remote: RemoteActor): Promise<BuildRef | undefined> {
  const isSameRelease =
    attempt.tag === found.tag &&
    attempt.version === found.version &&
    [attempt.previous.id, attempt.build?.id].includes(found.build.id);
  if (!attempt.build || !isSameRelease || !isUnchangedSince(attempt, found.folder)) return undefined;
  const build = await remote.build(attempt.build.id);
  return build && (build.status === 'SUCCEEDED' || !hasEnded(build)) ? refOf(build) : undefined;
}

/**
 * Whether an earlier push left these very files on Apify. They cannot be pushed again: the CLI would take the first
 * upload for someone's newer change, and ask for --force.
 */
async function isOnApify({ actor, version, folder }: Inspection, remote: RemoteActor, journal: Journal) {
  const { buildTag } = versionOf(actor, version) ?? {};
  const upload = journal.attempts.findLast(
    (attempt) =>
      attempt.actorId === actor.id &&
      attempt.version === version &&
      (attempt.isUploaded || attempt.candidateTag === buildTag),
  );
  return upload && isUnchangedSince(upload, folder) && holdsFilesOf(folder, await remote.version(version));
}

/** Gets a build of the local files under way. The rollback point is on disk before anything is sent. */
async function begin(found: Inspection, remote: RemoteActor, shipping: Shipping): Promise<[Attempt, BuildRef]> {
  const { journal, release, signal, say } = shipping;
  const { local, actor, version, tag, versionTag } = found;
  const last = release.attempts.findLast(({ actorId }) => actorId === actor.id);
  const awaited = last?.state === 'pushing' && (await awaitedBuild(last, found, remote));
  if (last && awaited) return [last, awaited];

  const attempt: Attempt = {
    name: local.name,
    actorId: actor.id,
    version,
    tag,
    previous: refOf(found.build),
    versionTag,
    candidateTag: newCandidateTag(),
    pushedAt: new Date().toISOString(),
    state: 'pushing',
  };
  const needsPush = !(await isOnApify(found, remote, journal));
  release.attempts.push(attempt);
  journal.save();
  say(
    `${needsPush ? 'pushing' : 'building the files that are on Apify already,'} under the tag ${attempt.candidateTag}`,
  );
  const started = needsPush ? push(found.folder, attempt, signal) : remote.startBuild(version, attempt.candidateTag);
  return [attempt, await started];
}

/** Builds one Actor, verifies the build, and only then moves the real tag. After a failure, the caller must settle. */
export async function shipActor(found: Inspection, shipping: Shipping): Promise<Attempt> {
  const { client, journal, signal, say } = shipping;
  const { local, actor, tag } = found;
  const remote = new RemoteActor(client, actor.id);
  const [attempt, started] = await begin(found, remote, shipping);
  attempt.build = started;
  attempt.isUploaded = true;
  journal.save();

  say(`waiting for build ${started.number}`);
  const build = await remote.endOf(started, signal);
  if (build.status !== 'SUCCEEDED') {
    throw new ReleaseProblem(
      `build ${started.number} ended as ${build.status}.`,
      lastLines(await remote.logOf(started)),
    );
  }
  // A candidate tag that arrived after its removal would stay for good.
  const now = await remote.onceTagged(attempt.candidateTag, started);

  // Straight from the rule, since no config may wave this through.
  const differences = [...publishedDiffers.find(examineTarget(comparedWith(local, { actor, build })))];
  if (differences.length > 0) {
    const details = differences.map(({ message }) => message);
    throw new ReleaseProblem(`the schema in build ${started.number} is not the local one:`, details);
  }
  if (![attempt.previous.id, build.id].includes(taggedId(now, tag) ?? '')) {
    throw new ReleaseProblem(`someone else moved "${tag}" while build ${started.number} was being made.`);
  }
  signal.throwIfAborted();
  await remote.moveTag(tag, started);
  await settle(attempt, shipping);
  return attempt;
}
