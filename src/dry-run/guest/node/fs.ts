import { callHost, each, type Fn, isFunction, namedError, nothing, optionsIn } from '../host.js';
import { holdsInput } from '../input.js';
import { dropped } from '../promises.js';
import { noteGuess, withGaps } from '../unknown.js';
import { Buffer } from './buffer.js';
import { path } from './path.js';

type Entry = { text: string } | { names: string[] };

/** What the code wrote or removed. It stays in the sandbox. */
const changed = new Map<string, Entry | undefined>();

export const hasWrittenFiles = (): boolean => changed.size > 0;

const absolute = (file: unknown) => path.resolve(file instanceof URL ? decodeURIComponent(file.pathname) : file);

function find(file: unknown): Entry | undefined {
  const at = absolute(file);
  if (changed.has(at)) return changed.get(at);
  const entry = callHost('readEntry', at);
  // The image may hold a file that the repository does not, or one that is not shown to the sandbox.
  if (!entry && !holdsInput(String(file))) noteGuess(`the file ${path.basename(at)}`, 'value');
  return entry;
}

function existing(file: unknown): Entry {
  const entry = find(file);
  if (entry) return entry;
  throw namedError('Error', `ENOENT: no such file or directory, open '${file}'`, { code: 'ENOENT' });
}

const statsOf = (entry: Entry) => ({
  isFile: () => 'text' in entry,
  isDirectory: () => 'names' in entry,
  isSymbolicLink: () => false,
  size: 'text' in entry ? entry.text.length : 0,
  mtime: new Date(),
  mtimeMs: Date.now(),
});

function readFile(file: unknown, options?: unknown) {
  const entry = existing(file);
  if (!('text' in entry))
    throw namedError('Error', 'EISDIR: illegal operation on a directory, read', { code: 'EISDIR' });
  const encoding = typeof options === 'string' ? options : optionsIn(options).encoding;
  if (/^utf-?8$/i.test(String(encoding))) return entry.text;
  return encoding ? Buffer.from(entry.text).toString(String(encoding)) : Buffer.from(entry.text);
}

const put = (file: unknown, entry?: Entry) => void changed.set(absolute(file), entry);
const writeFile = (file: unknown, data: unknown) => put(file, { text: String(data) });

const operations = {
  readFile,
  writeFile,
  appendFile: (file: unknown, data: unknown) => writeFile(file, `${find(file) ? readFile(file, 'utf8') : ''}${data}`),
  copyFile: (from: unknown, to: unknown) => put(to, existing(from)),
  rename: (from: unknown, to: unknown) => put(to, existing(from)),
  access: (file: unknown) => void existing(file),
  realpath: absolute,
  mkdir: (folder: unknown) => put(folder, callHost('readEntry', absolute(folder)) ?? { names: [] }),
  mkdtemp: (prefix: unknown) => {
    put(`${prefix}000000`, { names: [] });
    return `${prefix}000000`;
  },
  readdir(folder: unknown, options?: unknown) {
    const entry = existing(folder);
    const written = [...changed].filter(([file, made]) => made && path.dirname(file) === absolute(folder));
    const names = [
      ...new Set([...('names' in entry ? entry.names : []), ...written.map(([file]) => path.basename(file))]),
    ];
    if (!optionsIn(options).withFileTypes) return names;
    return names.map((name) => ({ name, ...statsOf(existing(path.join(absolute(folder), name))) }));
  },
  ...each('stat lstat', (file: unknown) => statsOf(existing(file))),
  ...each('rm rmdir unlink', (file: unknown) => put(file)),
  chmod: nothing,
};

const inStyle = (suffix: string, adapt: (operation: Fn) => Fn) =>
  Object.fromEntries(Object.entries(operations).map(([name, operation]) => [name + suffix, adapt(operation as Fn)]));

export const fsPromises = () =>
  inStyle(
    '',
    (operation) =>
      async (...args) =>
        operation(...args),
  );

function withCallback(operation: Fn): Fn {
  return (...args) => {
    const done = args.findLast(isFunction) ?? nothing;
    dropped((async () => operation(...args))().then((result) => done(null, result), done));
  };
}

export const fs = () => ({
  ...inStyle('Sync', (operation) => operation),
  ...inStyle('', withCallback),
  existsSync: (file: unknown) => Boolean(file) && find(file) !== undefined,
  promises: withGaps('fs.promises', fsPromises()),
  constants: { F_OK: 0, X_OK: 1, W_OK: 2, R_OK: 4 },
});

export const readText = (file: string): string => readFile(file, 'utf8') as string;
