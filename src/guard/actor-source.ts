import { existsSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import type { Actor } from '../apify/actor.js';
import type { PricedActor } from '../apify/pricing.js';
import type { ActorTarget } from '../core/target.js';
import { doubtInWords } from '../doubts/index.js';
import { formatLocation } from '../json/document.js';
import { loadTargets } from '../sources/load.js';
import { UserError } from '../system/errors.js';
import { DEFAULTS, type ToolPolicy } from './policy.js';
import type { ActorRunner, RunLimits } from './run.js';
import type { GuardOptions } from './types.js';

/** An Actor that a policy names, and the way to run it. */
export interface ActorSource {
  target: ActorTarget;
  /** Present where it was read from Apify. */
  priced?: PricedActor;
  openRunner(): Promise<ActorRunner>;
}

const PUBLISHED = /^(?:apify:)?(\w[\w.-]*)[/~](\w[\w.-]*)$/;

async function localActor(path: string): Promise<ActorTarget> {
  const targets = await loadTargets(path);
  const [target] = targets;
  if (targets.length !== 1 || !target || target.kind === 'tool') throw new UserError('it must name exactly one Actor');
  if (target.kind === 'actor') return target;
  const [problem] = target.problems;
  const place = problem?.location ? `${formatLocation(problem.location)}: ` : '';
  throw new UserError(
    problem ? place + problem.message : target.doubt ? doubtInWords(target.doubt) : target.undetermined,
  );
}

async function publishedSource(name: string, limits: RunLimits): Promise<ActorSource> {
  const { readingClient, readPublished } = await import('../apify/api/actors.js');
  const { publishedTarget } = await import('../sources/published.js');
  const { platformRunner } = await import('./platform-run.js');
  const published = await readPublished(readingClient(), name);
  const { actor, build } = published;
  return {
    target: publishedTarget(published),
    priced: actor,
    openRunner: async () => platformRunner(actor.id, build.buildNumber, actor, limits),
  };
}

/** The schema is given, but a cap on real runs can be worked out only from the Actor's prices. */
async function givenSource(actor: Actor, limits: RunLimits, isRunForReal: boolean): Promise<ActorSource> {
  const platform = () => import('./platform-run.js');
  const priced = isRunForReal && limits.maxUsd ? await (await platform()).readPrices(actor.name) : undefined;
  return {
    target: { kind: 'actor', name: actor.name, actor, problems: [] },
    priced,
    openRunner: async () => (await platform()).platformRunner(actor.name, undefined, priced ?? {}, limits),
  };
}

/** A name that is also a folder beside the policy means the folder. */
export async function sourceOf(policy: ToolPolicy, folder: string, options: GuardOptions): Promise<ActorSource> {
  const { actor: named, maxUsd, timeoutSecs = DEFAULTS.timeoutSecs } = policy;
  const name = PUBLISHED.exec(named)?.slice(1).join('/');
  const given = options.actors?.find((candidate) => candidate.name === (name ?? named));
  if (given) return givenSource(given, { maxUsd, timeoutSecs }, !options.run);
  const path = resolve(folder, named.replaceAll('\\', '/'));
  if (name !== undefined && !existsSync(path)) return publishedSource(name, { maxUsd, timeoutSecs });
  if (!existsSync(path) && !isAbsolute(named) && !named.startsWith('.'))
    throw new UserError('write user/actor for a published Actor, or ./path for a local one');
  const target = await localActor(path);
  const local = { config: options.config, ...options.local, timeoutSecs };
  return { target, openRunner: async () => (await import('./local-run.js')).localRunner(target, local) };
}
