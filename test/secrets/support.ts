import { createHash } from 'node:crypto';

/** Letters and digits that look random and are the same in every run, so that no key has to stand in the source. */
export const randomText = (seed, length = 32) =>
  createHash('shake256', { outputLength: length * 2 })
    .update(String(seed))
    .digest('base64')
    .replace(/\W/g, '')
    .slice(0, length);
