import type { Actor } from '../apify/actor.js';
import type { Config } from '../core/settings.js';
import type { Target } from '../core/target.js';
import { isObject } from '../json/values.js';
import { UserError } from '../system/errors.js';
import { replyTargets, toolTargets } from './listing.js';
import { markMisspellings } from './misspellings.js';

/** A tool as an MCP client lists it. */
interface ListedTool {
  name: string;
  inputSchema: unknown;
}

type Entry = Target | Actor | ListedTool;

/** Targets, Actors or listed tools, or the whole result of the SDK's `listTools()`. */
export type Targets = Iterable<Entry> | AsyncIterable<Entry> | { tools: readonly ListedTool[]; nextCursor?: string };

const isTarget = (entry: unknown): entry is Target =>
  isObject(entry) && 'kind' in entry && Array.isArray(entry.problems);

/** A tool that lacks its schema must not pass for an Actor that has none, whose name always holds its owner. */
const isActor = (entry: unknown): entry is Actor =>
  isObject(entry) &&
  typeof entry.name === 'string' &&
  !('inputSchema' in entry) &&
  ('schema' in entry || entry.name.includes('/'));

export function asTarget(entry: Entry): Target {
  if (isTarget(entry)) return entry;
  if (isActor(entry)) return { kind: 'actor', name: entry.name, actor: entry, problems: [] };
  if (isObject(entry)) return toolTargets([entry])[0] as Target;
  throw new UserError('A target must be an object. To check a path, pass `await loadTargets(path)`.');
}

/** Turns whatever the library is given into targets. A stream stays one, so that memory does not grow with it. */
export async function* asTargets(given: Targets, config?: Config): AsyncIterable<Target> {
  if (Array.isArray(given)) {
    const isListing = given.every((entry) => isObject(entry) && !isTarget(entry) && !isActor(entry));
    yield* markMisspellings(isListing ? toolTargets(given) : given.map(asTarget), config);
  } else if (Symbol.iterator in Object(given) || Symbol.asyncIterator in Object(given)) {
    for await (const entry of given as AsyncIterable<Entry>) yield asTarget(entry);
  } else {
    const targets = replyTargets(given, '(the listing)');
    if (!targets)
      throw new UserError('The targets must be a list of targets, Actors or tools, or a tools/list result.');
    yield* markMisspellings(targets, config);
  }
}
