import { isSameName, NotFetched, type Published, readEach, readingClient, readPublished } from '../apify/api/actors.js';
import { examineTarget } from '../check.js';
import type { Config } from '../core/settings.js';
import type { ActorTarget, LoadOptions, Target } from '../core/target.js';
import { compareSchemas } from '../diff/compare.js';
import { editsBetween } from '../diff/edits.js';
import { publishedDiffers } from '../rules/published-differs.js';
import { redactor } from '../secrets/redact.js';
import { secretsOfTarget } from '../secrets/report.js';
import { isPublishedName, loadTargets } from '../sources/load.js';
import { markMisspellings } from '../sources/misspellings.js';
import { loadPublished, publishedTarget, unfetchedTarget } from '../sources/published.js';
import { UserError } from '../system/errors.js';
import { withoutOwner } from '../text/name-pattern.js';
import { ownerFor, targetsHere } from './locals.js';

/** A build as a target whose check includes how it differs from the local Actor. */
function comparedWith(local: ActorTarget, published: ActorTarget, buildNumber?: string): ActorTarget {
  const edits = editsBetween(local.actor.schema, published.actor.schema);
  const breaks = edits.length > 0 ? compareSchemas(examineTarget(published), examineTarget(local)).breaks : [];
  return { ...published, comparison: { buildNumber, local, edits, breaks } };
}

const comparedWithBuild = (local: ActorTarget, published: Published): ActorTarget =>
  comparedWith(local, publishedTarget(published), published.build.buildNumber);

/** The findings of `published-differs`, straight from the rule, since no config may hide one from a release. */
export function differencesFromBuild(local: ActorTarget, published: Published) {
  const target = comparedWithBuild(local, published);
  const redact = redactor(secretsOfTarget(target));
  return [...publishedDiffers.find(examineTarget(target))].map(({ field, data }) => ({
    field,
    isBreaking: data.arguments !== undefined,
    message: publishedDiffers.word(redact(data)).message,
  }));
}

async function fromLocal(paths: readonly string[], { owner, onProgress }: LoadOptions): Promise<Target[]> {
  const client = readingClient();
  const locals = await loadTargets(paths, { owner: await ownerFor(client, owner) });
  const read = async (local: Target): Promise<Target> => {
    if (local.kind === 'tool') throw new NotFetched({ code: 'not-an-actor' });
    return local.kind === 'actor' ? comparedWithBuild(local, await readPublished(client, local.name)) : local;
  };
  return (await readEach(locals, read, onProgress)).map(([{ name, path }, found]) =>
    found instanceof UserError ? { ...unfetchedTarget(name, found), path } : found,
  );
}

async function fromPublished(patterns: readonly string[], options: LoadOptions): Promise<Target[]> {
  const published = await loadPublished(patterns, options);
  const locals = await targetsHere('local');
  return published.map((target) => {
    const local = locals.find(({ name }) => isSameName(withoutOwner(name), withoutOwner(target.name)));
    return target.kind === 'actor' && local?.kind === 'actor' ? comparedWith(local, target) : target;
  });
}

/**
 * The default builds of local Actors, ready to be checked. An `apify:` target is compared with the Actor of its name
 * under the working directory, if there is one.
 */
export async function loadForVerifying(
  paths: readonly string[],
  options: LoadOptions = {},
  config?: Config,
): Promise<readonly Target[]> {
  const patterns = paths.filter(isPublishedName);
  const localPaths = paths.filter((path) => !isPublishedName(path));
  const compared = localPaths.length > 0 || patterns.length === 0 ? await fromLocal(localPaths, options) : [];
  const named = patterns.length > 0 ? await fromPublished(patterns, options) : [];
  const others = named.filter(({ name }) => !compared.some((other) => isSameName(other.name, name)));
  return markMisspellings([...compared, ...others], config, options.owner);
}
