import { spawnSync } from 'node:child_process';

/** Undefined where Git is missing or fails, as it does outside a repository. */
function git(folder: string, args: string[], env = process.env): string | undefined {
  const { status, stdout } = spawnSync('git', args, { cwd: folder, env, encoding: 'utf8', maxBuffer: Infinity });
  return status === 0 ? stdout : undefined;
}

/** The files, and the folders with a final slash, that Git ignores. Undefined if Git does not look after the folder. */
export function ignoredByGit(folder: string): string[] | undefined {
  const listed = git(folder, ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);
  const paths = listed?.split('\0').filter(Boolean);
  return paths?.includes('./') ? undefined : paths;
}

/** The hash of every content that a file of the folder has had, up to the commit that is checked out. */
export const committedHashes = (folder: string): Set<string> =>
  new Set(git(folder, ['rev-list', '--objects', 'HEAD', '--', '.'])?.match(/^[\da-f]+/gm));

/** Makes a temporary folder a repository that tracks all its files, so that no .gitignore in it hides one. */
export function trackEverything(folder: string, env: NodeJS.ProcessEnv): void {
  if (git(folder, ['init', '--quiet'], env) !== undefined) git(folder, ['add', '--force', '--intent-to-add', '.'], env);
}
