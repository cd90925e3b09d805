import { createHash } from 'node:crypto';

/** The hash of each file of a source, by its path. */
export type FileHashes = ReadonlyMap<string, string>;

export interface FileChanges {
  added: string[];
  changed: string[];
  removed: string[];
}

/** The id that Git gives this content, so that it can be looked up in a repository's history. */
export const hashOf = (content: Uint8Array): string =>
  createHash('sha1').update(`blob ${content.length}\0`).update(content).digest('hex');

export const hashesOf = (files: ReadonlyMap<string, Uint8Array>): FileHashes =>
  new Map([...files].map(([name, content]) => [name, hashOf(content)]));

export const changesBetween = (before: FileHashes, after: FileHashes): FileChanges => ({
  added: [...after.keys()].filter((name) => !before.has(name)).sort(),
  changed: [...after.keys()].filter((name) => before.has(name) && before.get(name) !== after.get(name)).sort(),
  removed: [...before.keys()].filter((name) => !after.has(name)).sort(),
});

export const changedNames = ({ added, changed, removed }: FileChanges): string[] => [...added, ...changed, ...removed];

export const areSame = (a: FileHashes, b: FileHashes): boolean => changedNames(changesBetween(a, b)).length === 0;
