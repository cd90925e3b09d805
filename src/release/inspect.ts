import type { Actor, ApifyClient } from 'apify-client';
import { NotFetched, type Published, readPublished } from '../apify/api/actors.js';
import { examineTarget } from '../check.js';
import type { Config } from '../core/settings.js';
import type { ActorTarget, Target } from '../core/target.js';
import { conclude } from '../engine/conclude.js';
import { formatLocation } from '../json/document.js';
import { compareSource, type SourceComparison } from './compare-source.js';
import { isCandidateTag, type Journal } from './journal.js';
import { ReleaseProblem } from './problem.js';
import { folderRefusal, linkRefusal, overwriteRefusal, settingsRefusal, takeoverRefusal } from './refusals.js';
import { RemoteActor, taggedId, versionNumberOf, versionOf } from './remote-actor.js';
import { differencesFromBuild } from './verify.js';

export interface ShipContext {
  client: ApifyClient;
  config: Config;
  configFile?: string;
  journal: Journal;
  /** Lets a push replace what was changed on Apify. */
  overwrite?: boolean;
}

/** A local Actor beside the platform's, whose `build` is the one under the real tag. */
export interface Inspection extends Published {
  local: ActorTarget;
  folder: string;
  version: string;
  tag: string;
  /** What the version's own build tag must be afterwards. */
  versionTag: string | null;
  differences: ReturnType<typeof differencesFromBuild>;
  source: SourceComparison;
  refusal?: string;
}

/** Errors, and a schema that could not be judged, stop a release. */
export function checkProblem(target: Target, config: Config): ReleaseProblem | undefined {
  const { findings, undetermined } = conclude(examineTarget(target, { config }));
  const errors = findings
    .filter(({ severity }) => severity === 'error')
    .map(({ rule, message, location }) => `${location ? `${formatLocation(location)} ` : ''}${rule}: ${message}`);
  if (errors.length > 0) return new ReleaseProblem('it fails its check:', errors);
  return undetermined ? new ReleaseProblem(`it cannot be checked: ${undetermined}`) : undefined;
}

/** The tag that `apify push` would move, or else the one that callers get. */
function tagsOf({ definition }: ActorTarget, actor: Actor, version: string, journal: Journal) {
  const declared = (typeof definition?.buildTag === 'string' && definition.buildTag) || undefined;
  const fallback = declared ?? actor.defaultRunOptions?.build ?? 'latest';
  const current = versionOf(actor, version);
  const killed = journal.attemptWith(current?.buildTag);
  let versionTag = current ? current.buildTag || null : fallback;
  if (killed) versionTag = killed.versionTag;
  else if (isCandidateTag(current?.buildTag)) {
    if (!declared) {
      throw new ReleaseProblem(
        `version ${version} has the candidate tag of a release that is not in this journal. If that release is over, name the real tag as "buildTag" in actor.json.`,
      );
    }
    versionTag = declared;
  }
  return { tag: declared ?? versionTag ?? fallback, versionTag, isGuess: !declared && !(current && versionTag) };
}

/** Reads all that decides whether and how an Actor can be shipped. Changes nothing. */
export async function inspect(local: Target, context: ShipContext): Promise<Inspection> {
  const { client, config, journal, overwrite } = context;
  if (local.kind !== 'actor' || local.folder === undefined) {
    const problem = local.kind === 'unreadable' ? checkProblem(local, config) : undefined;
    throw problem ?? new ReleaseProblem("it is not an Actor's folder.");
  }
  const { actor, build: defaultBuild } = await readPublished(client, local.name).catch((error) => {
    if (!(error instanceof NotFetched) || error.doubt.code === 'unreadable-build') throw error;
    throw new ReleaseProblem(`it is not published yet: ${error.message} Make its first release with \`apify push\`.`);
  });
  const { folder } = local;
  const version = String(local.definition?.version ?? '0.0');
  const { tag, versionTag, isGuess } = tagsOf(local, actor, version, journal);
  const id = taggedId(actor, tag);
  const build = id === defaultBuild.id ? defaultBuild : id && (await new RemoteActor(client, actor.id).build(id));
  if (!build) {
    throw new ReleaseProblem(
      `no build has the tag "${tag}", so there is none to roll back to. Use \`apify push\` once.`,
    );
  }
  const source = await compareSource({ local, folder, actor, build, version }, context);
  const refusal =
    linkRefusal(versionOf(actor, version)) ??
    linkRefusal(versionOf(actor, versionNumberOf(build))) ??
    folderRefusal(local, folder, journal) ??
    (isGuess ? takeoverRefusal(version, tag, versionNumberOf(build)) : undefined) ??
    settingsRefusal(local, actor, versionOf(actor, version)) ??
    (overwrite ? undefined : overwriteRefusal(source));
  const differences = differencesFromBuild(local, { actor, build });
  return { local, folder, actor, build, version, tag, versionTag, differences, source, refusal };
}
