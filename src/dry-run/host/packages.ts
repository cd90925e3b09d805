import { join } from 'node:path';
import { isObject, type JsonObject } from '../../json/values.js';
import { type Repository, upFrom } from './repository.js';

const WORKSPACE_DEPTH = 3;
/** A package that brings more than this is a framework or a service's client, and too slow to evaluate. */
const MOST_DEPENDENCIES = 12;
const BUILD_FOLDER = /^(\.\/)?(dist|build|lib|out)\/((esm|cjs|src)\/)?/;

const objectIn = (value: unknown): JsonObject => (isObject(value) ? value : {});

export const packageNameOf = (specifier: string): string => /^(@[^/]+\/)?[^/]*/.exec(specifier)?.[0] ?? specifier;

export interface Dependencies {
  /** The least version of each package that the nearest package.json to name it asks for. */
  versions: Record<string, { major: number; minor: number }>;
  /** The package behind each name that is declared as `"sdk": "npm:apify@3"`. */
  aliases: Map<string, string>;
}

function leastVersion(range: string) {
  const [, major, minor = 0] = /^[\^~=v]*(\d+)(?:\.(\d+))?/.exec(range) ?? [];
  return major ? { major: Number(major), minor: Number(minor) } : undefined;
}

export function dependenciesOf(repository: Repository, folders: string[]): Dependencies {
  const declared = folders
    .flatMap((folder) => [...upFrom(folder, repository.root)])
    .map((at) => repository.manifestIn(at))
    .reverse()
    .flatMap((manifest) =>
      Object.entries({ ...objectIn(manifest?.devDependencies), ...objectIn(manifest?.dependencies) }),
    )
    .map(([alias, spec]) => {
      const [, name = alias, range = ''] = /^(?:npm:(@?[^@]+)@?)?(.*)/.exec(String(spec)) ?? [];
      return { alias, name, version: leastVersion(range) };
    });
  const versions: Dependencies['versions'] = Object.fromEntries(
    declared
      .toSorted((a, b) => Number(a.alias === a.name) - Number(b.alias === b.name))
      .flatMap(({ name, version }) => (version ? [[name, version]] : [])),
  );
  // A stand-in imitates one version of its package, so an alias of another version cannot have it.
  const aliases = declared.filter(({ name, version }) => !version || version.major === versions[name]?.major);
  return { versions, aliases: new Map(aliases.map(({ alias, name }) => [alias, name])) };
}

/** The repository's own packages, by name. However it declares its workspaces, each is a folder with a package.json. */
export function workspacesOf(repository: Repository): Map<string, string> {
  const found = new Map<string, string>();
  function visit(folder: string, depth: number): void {
    const names = repository.list(folder) ?? [];
    const name = names.includes('package.json') && repository.manifestIn(folder)?.name;
    if (typeof name === 'string' && !found.has(name)) found.set(name, folder);
    const inner = depth > 0 ? names.filter((entry) => entry !== 'node_modules' && !entry.includes('.')) : [];
    for (const entry of inner) visit(join(folder, entry), depth - 1);
  }
  visit(repository.root, WORKSPACE_DEPTH);
  return found;
}

const textsIn = (value: unknown): string[] =>
  typeof value === 'string' ? [value] : Object.values(objectIn(value)).flatMap(textsIn);

/** The paths that an import of a workspace's package may mean, with its sources before its build, which may be stale. */
export function workspaceEntries(manifest: JsonObject, subpath: string): string[] {
  const exported = Object.entries(objectIn(manifest.exports)).flatMap(([key, targets]) => {
    const [before = '', after] = key.split('*');
    if (after === undefined) return key === `.${subpath}` || (!subpath && !key.startsWith('.')) ? textsIn(targets) : [];
    const isMatch = `.${subpath}`.startsWith(before) && subpath.endsWith(after);
    const star = `.${subpath}`.slice(before.length, after ? -after.length : undefined);
    return isMatch ? textsIn(targets).map((target) => target.replace('*', star)) : [];
  });
  const usual = subpath
    ? [`.${subpath}`, `src${subpath}`]
    : [manifest.exports, manifest.module, manifest.main, 'src/index', 'index'];
  const paths = [...exported, ...usual].filter(
    (path): path is string => typeof path === 'string' && !/\.d\.[cm]?ts$/.test(path),
  );
  return paths.flatMap((path) => [...sourcesOfBuilt(path), path]).map((path) => `./${path}`);
}

export const sourcesOfBuilt = (path: string): string[] =>
  BUILD_FOLDER.test(path) ? [path.replace(BUILD_FOLDER, 'src/').replace(/\.[cm]?js$/, '')] : [];

/** Whether a package is installed in the repository, with few dependencies and no native part. */
export function isSmallAndInstalled(repository: Repository, name: string, from: string): boolean {
  const seen = new Set<string>();
  function visit(wanted: string, importer: string): boolean {
    if (seen.has(wanted)) return true;
    if (seen.add(wanted).size > MOST_DEPENDENCIES) return false;
    const folder = [...upFrom(importer, repository.root)]
      .map((at) => join(at, 'node_modules', wanted))
      .find((at) => repository.manifestIn(at));
    const manifest = folder && repository.manifestIn(folder);
    if (!folder || !manifest) return seen.size > 1;
    const isNative = manifest.gypfile || manifest.binary || objectIn(manifest.scripts).install;
    return !isNative && Object.keys(objectIn(manifest.dependencies)).every((dependency) => visit(dependency, folder));
  }
  return visit(name, from);
}
