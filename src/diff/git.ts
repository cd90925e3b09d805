import { spawnSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { causeOf, UserError } from '../system/errors.js';
import { LIMITS } from '../system/limits.js';

const BATCH_BYTES = 64 * 2 ** 20;
const MAY_BE_READ = /(\.(json5?|[cm]?[jt]sx?|py)|Dockerfile)$/i;
const [LINK, SUBMODULE] = ['120000', '160000'];

interface Entry {
  mode: string;
  id: string;
  size: number;
  path: string;
}

/** Only plumbing that reads objects is run, which starts no hook, filter or monitor. */
function git(folder: string, args: string[], input?: string): Buffer {
  // A partial clone would fetch a missing file, with whatever command its config names.
  const env = { ...process.env, GIT_ALLOW_PROTOCOL: 'none', GIT_NO_LAZY_FETCH: '1' };
  const { error, status, stdout, stderr } = spawnSync('git', args, { cwd: folder, env, input, maxBuffer: Infinity });
  if (status === 0) return stdout;
  const [said = ''] = String(stderr ?? '').split('\n');
  throw new UserError(`git cannot read ${folder}: ${said.replace(/^(fatal|error): /, '') || causeOf(error)}`);
}

export const repositoryOf = (folder: string): string =>
  resolve(folder, String(git(folder, ['rev-parse', '--show-cdup'])).trim());

function commitOf(root: string, ref: string): string {
  // On stdin, a ref cannot be taken for an option.
  const answer = /\n/.test(ref) ? '' : String(git(root, ['cat-file', '--batch-check'], `${ref}^{commit}\n`));
  const id = /^([\da-f]+) commit \d+\n$/.exec(answer)?.[1];
  if (id) return id;
  const isShallow = String(git(root, ['rev-parse', '--is-shallow-repository'])).trim() === 'true';
  const hint = isShallow
    ? ' This clone is shallow: fetch that commit first. In GitHub Actions, give actions/checkout `fetch-depth: 0`.'
    : '';
  throw new UserError(`The repository at ${root} has no commit ${JSON.stringify(ref)}.${hint}`);
}

function entriesOf(root: string, commit: string): Entry[] {
  const lines = String(git(root, ['ls-tree', '-r', '-l', '-z', '--full-tree', commit])).split('\0');
  return lines.flatMap((line) => {
    const [, mode = '', id = '', size, path] = /^(\d+) \w+ (\w+) +(\S+)\t(.+)$/s.exec(line) ?? [];
    if (path === undefined || path.split(/[/\\]/).some((part) => /^(\.\.?|\.git)$/i.test(part))) return [];
    if (size !== 'BAD') return { mode, id, size: Number(size), path };
    // A clone may leave out large media, which no check reads.
    if (!MAY_BE_READ.test(path)) return [];
    throw new UserError(`This clone is partial, and lacks ${path} at that commit. Fetch it whole.`);
  });
}

function* contentsOf(root: string, entries: readonly Entry[]): Iterable<[Entry, Buffer]> {
  for (let next = 0; next < entries.length;) {
    const batch: Entry[] = [];
    for (let bytes = 0; bytes < BATCH_BYTES && next < entries.length; bytes += batch.at(-1)?.size ?? 0)
      batch.push(entries[next++] as Entry);
    const output = git(root, ['cat-file', '--batch'], batch.map(({ id }) => `${id}\n`).join(''));
    let at = 0;
    for (const entry of batch) {
      const start = output.indexOf('\n', at) + 1;
      yield [entry, output.subarray(start, start + entry.size)];
      at = start + entry.size + 1;
    }
  }
}

/** Writes the files of a commit into the folder `copy`. Gives the paths of its submodules, which stay empty. */
export function copyCommit(root: string, ref: string, copy: string): string[] {
  const entries = entriesOf(root, commitOf(root, ref));
  const files = entries.filter(
    ({ mode, size, path }) => mode !== SUBMODULE && (size <= LIMITS.schemaFileBytes || /\.json5?$/i.test(path)),
  );
  // The dry run takes a folder with .git for the edge of what it may read.
  for (const folder of new Set(['.git', ...files.map(({ path }) => dirname(path))]))
    mkdirSync(join(copy, folder), { recursive: true });
  for (const [{ mode, path }, content] of contentsOf(root, files)) {
    const file = join(copy, path);
    try {
      // With every folder made first and no file replaced, nothing can be written through a link.
      if (mode !== LINK) writeFileSync(file, content, { flag: 'wx' });
      else {
        const isInside = resolve(dirname(file), String(content)).startsWith(copy + sep);
        symlinkSync(isInside ? content : resolve(root, dirname(path), String(content)), file);
      }
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST')
        throw new UserError(`Cannot copy ${path} out of ${JSON.stringify(ref)}: ${causeOf(error)}.`);
    }
  }
  return entries.filter(({ mode }) => mode === SUBMODULE).map(({ path }) => path);
}
