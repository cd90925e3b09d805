import { existsSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import type { Actor } from '../apify/actor.js';
import type { ActorTarget } from '../core/target.js';
import { formatLocation } from '../json/document.js';
import { loadTargets } from '../sources/load.js';
import { UserError } from '../system/errors.js';
import type { LocalOptions } from './local-run.js';
import { DEFAULTS, type ToolPolicy } from './policy.js';
import type { RunFunction } from './run.js';

/** An Actor that a policy names, and the way to run it. */
export interface Source {
  actor: Actor;
  prepareRun(): Promise<RunFunction>;
}

const PUBLISHED = /^(?:apify:)?(\w[\w.-]*)[/~](\w[\w.-]*)$/;

async function localActor(path: string): Promise<ActorTarget> {
  const targets = await loadTargets(path);
  const [target] = targets;
  if (targets.length !== 1 || !target || target.kind === 'tool') throw new UserError('it must name exactly one Actor');
  if (target.kind === 'actor') return target;
  const [problem] = target.problems;
  const place = problem?.location ? `${formatLocation(problem.location)}: ` : '';
  throw new UserError(problem ? place + problem.message : target.undetermined);
}

async function publishedSource(name: string): Promise<Source> {
  const { readingClient, readPublished } = await import('../apify/api/actors.js');
  const { publishedTarget } = await import('../sources/published.js');
  const { platformRun } = await import('./platform-run.js');
  const published = await readPublished(readingClient(), name);
  return {
    actor: publishedTarget(published).actor,
    prepareRun: async () => platformRun(published.actor.id, published.build.buildNumber),
  };
}

/** `given` saves reading a published Actor. A name that is also a folder beside the policy means the folder. */
export async function sourceOf(
  { actor: named, timeoutSecs = DEFAULTS.timeoutSecs }: ToolPolicy,
  folder: string,
  { actors: given = [], local = {} }: { actors?: readonly Actor[]; local?: LocalOptions },
): Promise<Source> {
  const name = PUBLISHED.exec(named)?.slice(1).join('/');
  const actor = given.find((candidate) => candidate.name === (name ?? named));
  if (actor)
    return { actor, prepareRun: async () => (await import('./platform-run.js')).platformRun(actor.name, undefined) };
  const path = resolve(folder, named.replaceAll('\\', '/'));
  if (name !== undefined && !existsSync(path)) return publishedSource(name);
  if (!existsSync(path) && !isAbsolute(named) && !named.startsWith('.'))
    throw new UserError('write user/actor for a published Actor, or ./path for a local one');
  const target = await localActor(path);
  return {
    actor: target.actor,
    prepareRun: async () => (await import('./local-run.js')).localRun(target, timeoutSecs, local),
  };
}
