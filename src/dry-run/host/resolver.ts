import { isBuiltin } from 'node:module';
import { relative, resolve } from 'node:path';
import type { Metafile } from 'esbuild';
import { libraryFor } from '../libraries.js';
import { isSmallAndInstalled, packageNameOf, sourcesOfBuilt, workspaceEntries, workspacesOf } from './packages.js';
import { type Repository, upFrom } from './repository.js';

/** The bundler's namespace for what the sandbox supplies: a stand-in, a library, or an unknown. */
export const SUPPLIED = 'supplied';
/** The namespace for what Node's `require` would not find. */
export const NOT_FOUND = 'not-found';
const MOST_PACKAGE_BYTES = 2 ** 20;
/** An installed package that reaches for these is no plain JavaScript. */
const OUTSIDE_WORLD =
  /^supplied:(node:)?(net|tls|dgram|dns|https?|http2|child_process|worker_threads|stream|zlib)\b|\.node$/;

export const isInstalled = (path: string): boolean => /(^|[\\/])node_modules[\\/]/.test(path);

export interface Resolved {
  path: string;
  namespace?: string;
}

/** Resolves as Node and TypeScript would. */
export type Find = (specifier: string, folder: string) => Promise<string | undefined>;

export interface ResolverOptions {
  repository: Repository;
  entry: string;
  majors: Record<string, number>;
  aliases: ReadonlyMap<string, string>;
  standIns: ReadonlySet<string>;
}

/** Decides what each import means in a repository where nothing may be installed or built. */
export class Resolver {
  readonly libraries = new Set<string>();
  /** Installed packages that turned out not to be plain JavaScript. */
  readonly refused = new Set<string>();
  /** Imports that lead to no file that may be read. */
  readonly missing = new Set<string>();
  #workspaces?: Map<string, string>;

  constructor(readonly options: ResolverOptions) {}

  async resolve(specifier: string, folder: string, find: Find): Promise<Resolved> {
    const { majors, aliases, standIns } = this.options;
    const name = packageNameOf(specifier);
    const meant = (aliases.get(name) ?? name) + specifier.slice(name.length);
    // A fork that is installed under a known name is as well served by that name's stand-in.
    const known = [specifier, meant].find((each) => libraryFor(each, majors) || standIns.has(each));
    const library = known && libraryFor(known, majors);
    if (library) this.libraries.add(library);
    const isSupplied = known || isBuiltin(specifier) || specifier.startsWith('node:');
    const path = isSupplied
      ? undefined
      : specifier.startsWith('.')
        ? await this.#missingFile(specifier, folder, find)
        : await this.#package(specifier, folder, find);
    return path ? { path } : { path: library ?? known ?? specifier, namespace: SUPPLIED };
  }

  /** A file that is not there is one that a build compiles from src, or copies from a folder further up. */
  async #missingFile(specifier: string, folder: string, find: Find): Promise<string | undefined> {
    const [, dots = '', rest = ''] = /^((?:\.\.?\/)*)(.*)/.exec(specifier) ?? [];
    const beside = [specifier, ...sourcesOfBuilt(rest).map((source) => dots + source)].map(
      (path) => [path, folder] as const,
    );
    const above = rest.includes('/')
      ? [...upFrom(folder, this.options.repository.root)].map((at) => [`./${rest}`, at] as const)
      : [];
    for (const [path, at] of [...beside, ...above]) {
      const found = await find(path, at);
      if (found) return found;
    }
    return undefined;
  }

  async #package(specifier: string, folder: string, find: Find): Promise<string | undefined> {
    const { repository, entry } = this.options;
    const name = packageNameOf(specifier);
    const found = await find(specifier, folder);
    const inRepository = found && relative(repository.root, found);
    if (inRepository && !inRepository.startsWith('..')) {
      if (!isInstalled(inRepository) || isInstalled(relative(repository.root, folder))) return found;
      return !this.refused.has(name) && isSmallAndInstalled(repository, name, folder) ? found : undefined;
    }
    this.#workspaces ??= workspacesOf(repository);
    const workspace = this.#workspaces.get(name);
    if (!workspace) return undefined;
    for (const path of workspaceEntries(repository.manifestIn(workspace) ?? {}, specifier.slice(name.length))) {
      const own = await find(path, workspace);
      // An Actor may be named after the package that it wraps.
      if (own) return own === entry ? undefined : own;
    }
    return undefined;
  }

  /** Counts each import of one of these files as missing. True if there was a new one. */
  missAll(files: ReadonlySet<string>, { inputs }: Metafile): boolean {
    const before = this.missing.size;
    for (const { path, original } of Object.values(inputs).flatMap(({ imports }) => imports)) {
      if (original && files.has(resolve(this.options.repository.root, path))) this.missing.add(original);
    }
    return this.missing.size > before;
  }

  /** Refuses each installed package that is too large or reaches outside. True if there was one. */
  refuseUnfit({ inputs }: Metafile): boolean {
    const before = this.refused.size;
    const imports = Object.entries(inputs).flatMap(([file, input]) => (isInstalled(file) ? [] : input.imports));
    for (const { path, original = path } of imports.filter(({ path }) => isInstalled(path))) {
      const reached = new Set([path]);
      for (const file of reached) for (const next of inputs[file]?.imports ?? []) reached.add(next.path);
      const bytes = [...reached].reduce((sum, file) => sum + (inputs[file]?.bytes ?? 0), 0);
      if (bytes > MOST_PACKAGE_BYTES || [...reached].some((file) => OUTSIDE_WORLD.test(file))) {
        this.refused.add(packageNameOf(original));
      }
    }
    return this.refused.size > before;
  }
}
