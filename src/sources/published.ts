import type { ApifyClient } from 'apify-client';
import { actorFromSchema } from '../apify/actor.js';
import {
  actorNamesOf,
  fullName,
  NotFetched,
  type Published,
  readEach,
  readingClient,
  readPublished,
} from '../apify/api/actors.js';
import { isRental } from '../apify/pricing.js';
import type { ActorTarget, LoadOptions, Target } from '../core/target.js';
import { isObject, nestsDeeperThan } from '../json/values.js';
import { UserError } from '../system/errors.js';
import { LIMITS } from '../system/limits.js';
import { namesTarget } from '../text/name-pattern.js';
import { undeterminedTarget } from './undetermined.js';

const PATTERN = /^apify:(\w[\w.-]*)[/~]([\w*][\w.*-]*)$/;

function parsePattern(pattern: string): { user: string; name: string } {
  const [, user, actor] = PATTERN.exec(pattern) ?? [];
  if (user) return { user, name: `${user}/${actor}` };
  throw new UserError(`"${pattern}" names no published Actor. Write apify:user/actor or apify:user/*.`);
}

/** Older builds hold the schema only as JSON text. */
export function publishedSchema({ actorDefinition, inputSchema }: Published['build']): unknown {
  if (isObject(actorDefinition?.input)) return actorDefinition.input;
  try {
    return inputSchema ? JSON.parse(inputSchema) : undefined;
  } catch {
    throw new NotFetched({ code: 'unreadable-build', data: {} });
  }
}

export function publishedTarget({ actor, build }: Published): ActorTarget {
  const [name, schema, definition] = [fullName(actor), publishedSchema(build), build.actorDefinition];
  if (nestsDeeperThan(schema, LIMITS.nesting)) {
    throw new NotFetched({ code: 'unreadable-build', data: { nestingLimit: LIMITS.nesting } });
  }
  return {
    kind: 'actor',
    name,
    problems: [],
    actor: actorFromSchema(schema, { name, description: actor.description }),
    definition: isObject(definition) ? definition : undefined,
    platform: {
      isStandby: Boolean(actor.actorStandby?.isEnabled),
      needsFullPermissions: actor.actorPermissionLevel === 'FULL_PERMISSIONS',
      isRental: isRental(actor),
      isPublic: actor.isPublic,
    },
  };
}

/** An Actor that could not be read from Apify, with the reason as a doubt. */
export function unfetchedTarget(name: string, error: UserError): Target {
  if (error instanceof NotFetched) return undeterminedTarget(name, error.doubt);
  return undeterminedTarget(name, { code: 'api-failed', data: { cause: error.message.replace(/\.$/, '') } });
}

async function namesMatching(client: ApifyClient, { user, name }: ReturnType<typeof parsePattern>): Promise<string[]> {
  if (!name.includes('*')) return [name];
  const names = (await actorNamesOf(client, user)).filter((candidate) => namesTarget(name, candidate));
  if (names.length > 0) return names;
  throw new NotFetched({ code: 'no-published-match' });
}

/** Reads the default builds of `apify:user/actor` and `apify:user/*`. What cannot be read is an undetermined target. */
export async function loadPublished(patterns: readonly string[], { onProgress }: LoadOptions): Promise<Target[]> {
  const wanted = patterns.map(parsePattern);
  const client = readingClient();
  const names = new Map<string, string>();
  const unlisted: Target[] = [];
  for (const [{ name }, found] of await readEach(wanted, (pattern) => namesMatching(client, pattern))) {
    if (found instanceof UserError) unlisted.push(unfetchedTarget(name, found));
    else for (const match of found) names.set(match.toLowerCase(), match);
  }
  const read = async (name: string) => publishedTarget(await readPublished(client, name));
  const results = await readEach([...names.values()], read, onProgress);
  return [
    ...results.map(([name, found]) => (found instanceof UserError ? unfetchedTarget(name, found) : found)),
    ...unlisted,
  ];
}
