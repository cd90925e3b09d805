import type { ApifyClient } from 'apify-client';
import { tokenOwner } from '../apify/api/actors.js';
import { GET_A_TOKEN } from '../apify/api/errors.js';
import type { Target } from '../core/target.js';
import { loadTargets } from '../sources/load.js';
import { UserError } from '../system/errors.js';

/** The user under whose name local Actors are published. */
export async function ownerFor(client: ApifyClient, given: string | undefined): Promise<string> {
  const owner = given ?? (await tokenOwner(client));
  if (owner !== undefined) return owner;
  throw new UserError(`Say whose Actors these are with --owner, or with an Apify token. ${GET_A_TOKEN}`);
}

/** The targets under the working directory, which may hold none. */
export const targetsHere = (owner: string): Promise<Target[]> =>
  loadTargets('.', { owner }).catch((error) => {
    if (error instanceof UserError) return [];
    throw error;
  });
