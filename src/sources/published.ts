import type { ApifyClient } from 'apify-client';
import { actorFromSchema } from '../apify/actor.js';
import { actorNamesOf, fullName, type Published, readEach, readingClient, readPublished } from '../apify/api/actors.js';
import type { ActorTarget, LoadOptions, Target } from '../core/target.js';
import { isObject, nestsDeeperThan } from '../json/values.js';
import { UserError } from '../system/errors.js';
import { LIMITS } from '../system/limits.js';
import { namesTarget } from '../text/name-pattern.js';
import { undeterminedTarget } from './discover.js';

const PATTERN = /^apify:(\w[\w.-]*)[/~]([\w*][\w.*-]*)$/;

function parsePattern(pattern: string): { user: string; name: string } {
  const [, user, actor] = PATTERN.exec(pattern) ?? [];
  if (user) return { user, name: `${user}/${actor}` };
  throw new UserError(`"${pattern}" names no published Actor. Write apify:user/actor or apify:user/*.`);
}

/** Older builds hold the schema only as JSON text. */
function schemaOf({ actorDefinition, inputSchema }: Published['build']): unknown {
  if (isObject(actorDefinition?.input)) return actorDefinition.input;
  try {
    return inputSchema ? JSON.parse(inputSchema) : undefined;
  } catch {
    throw new UserError('the input schema of its build is not valid JSON.');
  }
}

export function publishedTarget({ actor, build }: Published): ActorTarget {
  const [name, schema, definition] = [fullName(actor), schemaOf(build), build.actorDefinition];
  if (nestsDeeperThan(schema, LIMITS.nesting)) {
    throw new UserError(`its input schema nests deeper than the limit of ${LIMITS.nesting} levels.`);
  }
  return {
    kind: 'actor',
    name,
    problems: [],
    actor: actorFromSchema(schema, { name, description: actor.description }),
    definition: isObject(definition) ? definition : undefined,
  };
}

async function namesMatching(client: ApifyClient, { user, name }: ReturnType<typeof parsePattern>): Promise<string[]> {
  if (!name.includes('*')) return [name];
  const names = (await actorNamesOf(client, user)).filter((candidate) => namesTarget(name, candidate));
  if (names.length > 0) return names;
  throw new UserError("it matches no Actor. Private Actors are listed only with their owner's APIFY_TOKEN.");
}

/** Reads the default builds of `apify:user/actor` and `apify:user/*`. What cannot be read is an undetermined target. */
export async function loadPublished(patterns: readonly string[], { onProgress }: LoadOptions): Promise<Target[]> {
  const wanted = patterns.map(parsePattern);
  const client = readingClient();
  const names = new Map<string, string>();
  const unlisted: Target[] = [];
  for (const [{ name }, found] of await readEach(wanted, (pattern) => namesMatching(client, pattern))) {
    if (found instanceof UserError) unlisted.push(undeterminedTarget(name, found.message));
    else for (const match of found) names.set(match.toLowerCase(), match);
  }
  const read = async (name: string) => publishedTarget(await readPublished(client, name));
  const results = await readEach([...names.values()], read, onProgress);
  return [
    ...results.map(([name, found]) => (found instanceof UserError ? undeterminedTarget(name, found.message) : found)),
    ...unlisted,
  ];
}
