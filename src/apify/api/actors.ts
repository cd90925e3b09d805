import type { Actor, ApifyClient, Build } from 'apify-client';
import pLimit from 'p-limit';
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

/** An Actor with the build that runs by default. Throws a UserError that says which of the two is missing. */
export async function readPublished(client: ApifyClient, name: string): Promise<Published> {
  const actor = await answerTo(client.actor(name).get());
  if (!actor) {
    const orHidden = givenToken() ? 'this token may not see it' : 'it is private and APIFY_TOKEN is not set';
    throw new NotPublished(`Apify has no such Actor, or ${orHidden}.`);
  }
  const build = await client
    .actor(actor.id)
    .defaultBuild()
    .then((found) => found.get())
    .catch((error) => {
      if (statusOf(error) !== 404) throw apiFailure(error);
    });
  if (!build) throw new NotPublished('it has no default build on Apify.');
  return { actor, build };
}

export class NotPublished extends UserError {}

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
