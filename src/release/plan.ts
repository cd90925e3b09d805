import { dirname, join, resolve } from 'node:path';
import { isSameName, readEach } from '../apify/api/actors.js';
import type { LoadOptions, Target } from '../core/target.js';
import { isPublishedName, loadTargets, PUBLISHED_PREFIX } from '../sources/load.js';
import { UserError } from '../system/errors.js';
import { namesTarget } from '../text/name-pattern.js';
import { checkProblem, type Inspection, inspect, type ShipContext } from './inspect.js';
import type { Release } from './journal.js';
import { ownerFor, targetsHere } from './locals.js';
import { ReleaseProblem } from './problem.js';

export interface Plan {
  /** In order. The release will stop at one that has a problem. */
  steps: (Inspection & { problem?: ReleaseProblem })[];
  refused: { name: string; isNamed: boolean; problem: UserError }[];
  upToDate: string[];
  /** Their schema is the published one and their code may not be. They are shipped only when named. */
  codeDiffers: string[];
  /** The unfinished release that these steps carry on. */
  resumes?: Release;
}

/** Whether a path is the Actor's own folder or one of its files, and not a folder of Actors or a glob. */
function isOwnPath(path: string, target: Target): boolean {
  const file = target.path && resolve(target.path);
  const folder = target.kind === 'actor' ? target.folder : file && dirname(file).replace(/[/\\]\.actor$/i, '');
  const places = folder ? [folder, join(folder, '.actor'), join(folder, '.actor', 'actor.json'), file] : [file];
  return path === target.name || places.includes(resolve(path));
}

/** `apify:user/actor` stands for the Actor of that name under the working directory. */
async function chooseTargets(paths: readonly string[], owner: string): Promise<[Target, isNamed: boolean][]> {
  const localPaths = paths.filter((path) => !isPublishedName(path));
  const found = localPaths.length > 0 || paths.length === 0 ? await loadTargets(localPaths, { owner }) : [];
  const chosen = found.map((target): [Target, boolean] => [target, localPaths.some((path) => isOwnPath(path, target))]);
  for (const path of paths.filter(isPublishedName)) {
    const pattern = path.slice(PUBLISHED_PREFIX.length).replace('~', '/');
    const matches = (await targetsHere(owner)).filter(({ name }) => namesTarget(pattern, name));
    if (matches.length === 0) throw new UserError(`${path} matches none of ${owner}'s Actors in this folder.`);
    const fresh = matches.filter(
      (match) => !chosen.some(([target]) => target.path === match.path && target.name === match.name),
    );
    chosen.push(...fresh.map((match): [Target, boolean] => [match, !pattern.includes('*')]));
  }
  return chosen;
}

/** Takes the Actors that are named, those whose schema differs, and those that an unfinished release has yet to ship. */
export async function planRelease(
  paths: readonly string[],
  context: ShipContext,
  onProgress?: LoadOptions['onProgress'],
): Promise<Plan> {
  const { client, config, journal, overwrite } = context;
  const chosen = await chooseTargets(paths, await ownerFor(client, config.owner));
  const last = journal.releases.at(-1);
  const plan: Plan = { steps: [], refused: [], upToDate: [], codeDiffers: [] };

  for (const [[{ name }, isNamed], found] of await readEach(
    chosen,
    ([target]) => inspect(target, context),
    onProgress,
  )) {
    if (found instanceof UserError) {
      plan.refused.push({ name, isNamed, problem: found });
      continue;
    }
    const isWaiting = last?.waiting.includes(name) ?? false;
    const hasTwin = chosen.filter(([other]) => isSameName(other.name, name)).length > 1;
    const refusal = hasTwin ? 'more than one folder holds an Actor of this name.' : found.refusal;
    const { isLive } = found.source;
    if (found.differences.length === 0 && !isNamed && !isWaiting) {
      plan[isLive === 'no' ? 'codeDiffers' : 'upToDate'].push(name);
    } else if (found.differences.length === 0 && isLive === 'yes' && !isWaiting && !overwrite) plan.upToDate.push(name);
    else if (refusal) plan.refused.push({ name, isNamed, problem: new ReleaseProblem(refusal) });
    else {
      plan.steps.push({ ...found, problem: checkProblem(found.local, config) });
      if (isWaiting) plan.resumes = last;
    }
  }
  return plan;
}
