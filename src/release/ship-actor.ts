import { isFinal } from '../apify/run-status.js';
import { secretsInVariables } from '../secrets/find.js';
import { secretsOfTarget } from '../secrets/report.js';
import { lastLines, push } from './apify-cli.js';
import { readBackup, saveBackup } from './backup.js';
import { declaredVariables } from './compare-source.js';
import { areSame, changedNames } from './file-hashes.js';
import type { Inspection, ShipContext } from './inspect.js';
import { type Attempt, type BuildRef, newCandidateTag, type Release } from './journal.js';
import { isPrivateFile } from './local-source.js';
import { ReleaseProblem } from './problem.js';
import { RemoteActor, refOf, taggedId, versionOf } from './remote-actor.js';
import { settle } from './settle.js';
import { differencesFromBuild } from './verify.js';

interface Shipping extends ShipContext {
  release: Release;
  /** Fires at the time limit, or when the user interrupts. */
  signal: AbortSignal;
  say(line: string): void;
}

function secretsOf({ local, actor, version }: Inspection): string[] {
  const variables = (versionOf(actor, version)?.envVars ?? []).map(({ name, value }) => [name, value]);
  return [...secretsOfTarget(local), ...secretsInVariables(Object.fromEntries(variables))];
}

/** The build that a killed release was waiting for, if it is still the one to ship. */
async function awaitedBuild(attempt: Attempt, found: Inspection, { client, journal }: ShipContext) {
  const { files, changes } = found.source;
  const pushed = readBackup(journal, attempt)?.pushedFiles;
  const isSameSource = changedNames(changes).every(isPrivateFile) && (!pushed || areSame(pushed, files));
  const isSameRelease =
    attempt.tag === found.tag &&
    attempt.version === found.version &&
    [attempt.previous.id, attempt.build?.id].includes(found.build.id);
  if (!attempt.build || !isSameRelease || !isSameSource) return undefined;
  const build = await new RemoteActor(client, attempt.actorId).build(attempt.build.id);
  return build && (build.status === 'SUCCEEDED' || !isFinal(build.status)) ? refOf(build) : undefined;
}

/** Gets a build of the local files under way. The rollback point and the old source are on disk before anything is sent. */
async function begin(found: Inspection, remote: RemoteActor, shipping: Shipping): Promise<[Attempt, BuildRef]> {
  const { journal, release, signal, say } = shipping;
  const { local, actor, version, tag, versionTag } = found;
  const last = release.attempts.findLast(({ actorId }) => actorId === actor.id);
  const awaited = last?.state === 'pushing' && (await awaitedBuild(last, found, shipping));
  if (last && awaited) return [last, awaited];
  // This puts back what a killed push replaced, so that the new backup holds the source to return to.
  for (const killed of journal.unsettled) if (killed.actorId === actor.id) await settle(killed, shipping);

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
  const { files } = found.source;
  const { modifiedAt } = await remote.read();
  const before = await remote.source(version);
  saveBackup(journal, attempt, { before, pushedFiles: [...files], pushedVariables: declaredVariables(local) });
  release.attempts.push(attempt);
  release.waiting = [...new Set([...release.waiting, local.name])];
  journal.save();
  say(`pushing under the tag ${attempt.candidateTag}`);
  const upload = { folder: found.folder, names: files.keys(), comparedAt: modifiedAt, secrets: secretsOf(found) };
  return [attempt, await push(upload, attempt, signal)];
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
      lastLines(await remote.logOf(started), secretsOf(found)),
    );
  }
  // A candidate tag that arrived after its removal would stay for good. A killed release may be past that point.
  const now = await remote.onceTagged(found.build.id === build.id ? tag : attempt.candidateTag, started);

  const differences = differencesFromBuild(local, { actor, build });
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
