import type { Actor, ApifyClient, Build } from 'apify-client';
import pLimit from 'p-limit';
import { type Doubt, doubtInWords } from '../../doubts/index.js';
import { own } from '../../json/values.js';
import { UserError } from '../../system/errors.js';
import { apifyClient } from './client.js';
import { ApiUnusable, answerTo, apiFailure, givenToken, statusOf } from './errors.js';

/** Keeps well under Apify's 60 requests a second for one resource. */
const AT_ONCE = 6;

export const readingClient = (): ApifyClient => apifyClient({ timeoutSecs: 30 });

/** An Actor on the platform, with one of its builds. */
export interface Published {
  actor: Actor;
  build: Build;
}

export const fullName = ({ username, name }: Pick<Actor, 'username' | 'name'>): string => `${username}/${name}`;

export const isSameName = (a: string, b: string): boolean => a.toLowerCase() === b.toLowerCase();

/** Whose token it is. Undefined without a token, or with one that is not allowed to say. */
export async function tokenOwner(client: ApifyClient): Promise<string | undefined> {
  if (!givenToken()) return undefined;
  try {
    return (await client.user('me').get())?.username;
  } catch (error) {
    if (statusOf(error) === 403) return undefined;
    throw apiFailure(error);
  }
}

/** Every Actor of the token's owner, or another user's Actors in the Store. */
export async function actorNamesOf(client: ApifyClient, username: string): Promise<string[]> {
  const isOwn = isSameName((await tokenOwner(client)) ?? '', username);
  const pages = isOwn
    ? client.actors().list({ my: true })
    : client.store().list({ username, includeUnrunnableActors: true });
  const names: string[] = [];
  try {
    for await (const actor of pages) if (isSameName(actor.username, username)) names.push(fullName(actor));
  } catch (error) {
    throw apiFailure(error);
  }
  return names.sort();
}

/** The API answered, and gave nothing that can be checked. */
export class NotFetched extends UserError {
  constructor(readonly doubt: Doubt) {
    super(`${doubtInWords(doubt)}.`);
  }
}

const hasDefaultTag = ({ taggedBuilds, defaultRunOptions }: Actor): boolean =>
  Boolean(own(taggedBuilds ?? {}, defaultRunOptions?.build ?? 'latest')?.buildId);

/** An Actor with the build that runs by default. */
export async function readPublished(client: ApifyClient, name: string): Promise<Published> {
  const actor = await answerTo(client.actor(name).get());
  if (!actor) throw new NotFetched({ code: 'not-published', data: { hasToken: givenToken() !== undefined } });
  const build = await client
    .actor(actor.id)
    .defaultBuild()
    .then((found) => found.get())
    .catch((error) => {
      // Apify answers 403 where there is no default build, as it does to a token whose scope is too narrow.
      const failure = apiFailure(error);
      const isForbidden = failure.type === 'insufficient-permissions' && hasDefaultTag(actor);
      if (isForbidden || (failure.status !== 403 && failure.status !== 404)) throw failure;
    });
  if (!build) throw new NotFetched({ code: 'not-built' });
  return { actor, build };
}

/** Reads many things, a few at a time, in order. One failure is a result, unless it would befall them all. */
export async function readEach<Item, Result>(
  items: readonly Item[],
  read: (item: Item) => Promise<Result>,
  onProgress?: (done: number, total: number) => void,
): Promise<[Item, Result | UserError][]> {
  const limit = pLimit(AT_ONCE);
  let done = 0;
  return limit.map(items, async (item): Promise<[Item, Result | UserError]> => {
    try {
      return [item, await read(item)];
    } catch (error) {
      if (error instanceof UserError && !(error instanceof ApiUnusable)) return [item, error];
      limit.clearQueue();
      throw error;
    } finally {
      onProgress?.(++done, items.length);
    }
  });
}
