import { readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { FileError, readDocument } from '../json/document.js';
import { isObject, type JsonObject, valueAt } from '../json/values.js';
import { LIMITS } from '../system/limits.js';

const SCRIPT_ENDINGS = ['.js', '.mjs', '.cjs', '.ts', '.mts', '.cts', '.tsx'];
const BUILD_FOLDER = /^(dist|build|out|lib)$/;

function statsOf(path: string) {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export const isFile = (path: string): boolean => statsOf(path)?.isFile() ?? false;

export const isFolder = (path: string): boolean => statsOf(path)?.isDirectory() ?? false;

export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** A Dockerfile or a shell script, in which bytes that are not UTF-8 do no harm. */
export function textIn(file: string): string | undefined {
  const stats = statsOf(file);
  try {
    return stats?.isFile() && stats.size <= LIMITS.looseFileBytes
      ? new TextDecoder().decode(readFileSync(file))
      : undefined;
  } catch {
    return undefined;
  }
}

/** A package.json or a tsconfig.json. One that cannot be read says nothing. */
export function settingsIn(file: string): JsonObject {
  try {
    const value = isFile(file) ? readDocument(file).value : undefined;
    return isObject(value) ? value : {};
  } catch (error) {
    if (error instanceof FileError) return {};
    throw error;
  }
}

/** The file that Node or tsx would load for a path, which may lack its ending or name a folder. */
export function scriptFile(path: string): string | undefined {
  if (isFile(path)) return path;
  const { main } = settingsIn(join(path, 'package.json'));
  const stems = [path, ...(typeof main === 'string' ? [resolve(path, main)] : []), join(path, 'index')];
  return stems.flatMap((stem) => ['', ...SCRIPT_ENDINGS].map((ending) => stem + ending)).find(isFile);
}

/** A path among a tsconfig's compiler options, which may be inherited from a file beside it. */
function compilerPath(file: string, option: string, hops = 5): string | undefined {
  const config = settingsIn(file);
  const path = valueAt(config, ['compilerOptions', option]);
  if (typeof path === 'string') return resolve(dirname(file), path);
  const parent = config.extends;
  if (hops === 0 || typeof parent !== 'string' || !parent.startsWith('.')) return undefined;
  return compilerPath(resolve(dirname(file), parent.replace(/(\.json)?$/, '.json')), option, hops - 1);
}

/** The source from which the build makes `entry`, by a tsconfig of `folder` or on the way there, or else by custom. */
export function sourceOf(entry: string, folder: string): string | undefined {
  const parts = relative(folder, entry).split(sep);
  const stem = entry.replace(/\.[mc]?js$/, '');
  const layouts = parts.flatMap((part, depth) => {
    const project = join(folder, ...parts.slice(0, depth));
    const declared = namesIn(project)
      .filter((name) => /^tsconfig.*\.json$/.test(name))
      .map((name) => ['outDir', 'rootDir'].map((option) => compilerPath(join(project, name), option)));
    const usual = BUILD_FOLDER.test(part) ? [[join(project, part)]] : [];
    return [...declared, ...usual].map(([output, root]) => ({ project, output, root }));
  });
  const built = layouts.flatMap(({ project, output, root }) =>
    output && stem.startsWith(output + sep)
      ? [root ?? [], join(project, 'src'), project].flat().map((base) => join(base, relative(output, stem)))
      : [],
  );
  // Without an outDir, the compiler writes beside the source.
  const stems = isFile(entry) ? built : [...built, stem];
  return stems
    .flatMap((path) => SCRIPT_ENDINGS.map((ending) => path + ending).reverse())
    .find((file) => file !== entry && isFile(file));
}

/** Where the packages are of the nearest Python project around a folder, which its build may install. */
export function projectRoots(folder: string): string[] {
  const names = namesIn(folder);
  if (names.includes('pyproject.toml') || names.includes('setup.py')) return [folder, join(folder, 'src')];
  return names.includes('.git') || dirname(folder) === folder ? [] : projectRoots(dirname(folder));
}

/** The file that `python -m` runs, and the one of `roots` that it is under. */
export function moduleFile(module: string, roots: readonly string[]): { file: string; root: string } | undefined {
  return roots
    .flatMap((root) => {
      const path = join(root, ...module.split('.'));
      return [join(path, '__main__.py'), `${path}.py`].map((file) => ({ file, root }));
    })
    .find(({ file }) => isFile(file));
}

/** False for a folder of schemas alone, which needs no search for an entry. */
export const mayHoldCode = (folder: string, definition?: JsonObject, names = namesIn(folder)): boolean =>
  definition?.dockerContextDir !== undefined || names.some((name) => !name.startsWith('.'));
