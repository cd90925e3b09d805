import { isBuiltin } from 'node:module';
import { dirname, extname, join, posix, relative, resolve, sep } from 'node:path';
import {
  type BuildFailure,
  build,
  type Loader,
  type Message,
  type Metafile,
  type Plugin,
  type PluginBuild,
  stop,
  transform,
} from 'esbuild';
import type { Thrown } from '../../core/run.js';
import { Undetermined } from '../../system/errors.js';
import { displayPath } from '../../system/paths.js';
import { libraryFor } from '../libraries.js';
import { HOOKS, UNSUPPORTED } from '../protocol.js';
import { type Instrumented, instrument } from './instrument.js';
import { isSmallAndInstalled, packageNameOf, sourcesOfBuilt, workspaceEntries, workspacesOf } from './packages.js';
import { CODE_FILE, type Repository } from './repository.js';

const STAND_IN = 'stand-in';
const MOST_BYTES = 6 * 2 ** 20;
const MOST_PACKAGE_BYTES = 2 ** 20;
const MOST_ATTEMPTS = 5;
/** An installed package that reaches for these is no plain JavaScript. */
const OUTSIDE_WORLD = /^(node:)?(net|tls|dgram|dns|https?|http2|child_process|worker_threads|stream|zlib|vm)\b/;

export interface Bundle extends Instrumented {
  /** The script before it was instrumented, and its source map. */
  code: string;
  map: string;
  libraries: string[];
  /** The text of the author's own code, by absolute path. */
  sources: Map<string, string>;
  /** The files that cannot be parsed. Each throws its index here when it is loaded. */
  unparsable: Thrown[];
}

export interface BundleOptions {
  repository: Repository;
  /** The entry, after any files that are loaded before it. */
  entries: string[];
  majors: Record<string, number>;
  standIns: ReadonlySet<string>;
}

export const UNPARSABLE = 'firstcall: unparsable file ';

const isInstalled = (path: string) => /(^|[\\/])node_modules[\\/]/.test(path);
const loaderOf = (file: string): Loader =>
  /\.[cm]?ts$/.test(file)
    ? 'ts'
    : CODE_FILE.test(file)
      ? (extname(file).replace(/^\.[cm]?/, '') as Loader)
      : file.endsWith('.json')
        ? 'json'
        : 'text';

class Bundler {
  readonly libraries = new Set<string>();
  readonly sources = new Map<string, string>();
  readonly unparsable = new Map<string, Thrown>();
  /** Installed packages that turned out not to be plain JavaScript. */
  readonly refused = new Set<string>();
  /** Relative imports that lead to no file. */
  readonly missing = new Set<string>();
  /** The definitions of each file's `import.meta`, `__dirname` and `__filename`. */
  readonly definitions: string[] = [];
  #workspaces?: Map<string, string>;

  constructor(readonly options: BundleOptions) {}

  async #resolve(
    esbuild: PluginBuild,
    specifier: string,
    resolveDir: string,
    kind: 'import-statement',
    importer: string,
  ) {
    const { repository, majors, standIns } = this.options;
    const find = async (path: string, folder: string) => {
      const found = await esbuild.resolve(path, { resolveDir: folder, kind, importer, pluginData: true });
      return found.errors.length === 0 && !found.external
        ? { path: found.path, sideEffects: found.sideEffects }
        : undefined;
    };
    const standIn = { path: specifier, namespace: STAND_IN };
    if (this.missing.has(specifier)) {
      const [, before = '', built = ''] = /^(.*?\/)((?:dist|build|lib|out)\/.*)/.exec(specifier) ?? [];
      const source = sourcesOfBuilt(built)[0];
      return (await find(specifier, resolveDir)) ?? (source && (await find(before + source, resolveDir))) ?? standIn;
    }
    if (standIns.has(specifier) || isBuiltin(specifier) || specifier.startsWith('node:')) return standIn;
    const library = libraryFor(specifier, majors);
    if (library) return this.libraries.add(library) && { ...standIn, path: library };

    const name = packageNameOf(specifier);
    const found = await find(specifier, resolveDir);
    const inRepository = found && relative(repository.root, found.path);
    if (inRepository && !inRepository.startsWith('..')) {
      if (!isInstalled(inRepository) || isInstalled(relative(repository.root, resolveDir))) return found;
      return !this.refused.has(name) && isSmallAndInstalled(repository, name, resolveDir) ? found : standIn;
    }
    this.#workspaces ??= workspacesOf(repository);
    const folder = this.#workspaces.get(name);
    for (const entry of folder
      ? workspaceEntries(repository.manifestIn(folder) ?? {}, specifier.slice(name.length))
      : []) {
      const own = await find(entry, folder as string);
      // An Actor may be named after the package that it wraps.
      if (own && !this.options.entries.includes(own.path)) return own;
    }
    return standIn;
  }

  /** Each name is replaced by one of the same length, so that columns stay true. */
  #withOwnPlace(file: string, text: string): string {
    if (!/import\.meta|__(dir|file)name/.test(text)) return text;
    const id = String(this.definitions.length).padStart(4, '0');
    const path = this.options.repository.virtualPath(file);
    const isMain = file === this.options.entries.at(-1);
    this.definitions.push(
      `var __meta_${id} = ${HOOKS}.importMeta(${JSON.stringify(path)}, ${isMain}), __dir${id} = __meta_${id}.dirname, __file${id} = __meta_${id}.filename;`,
    );
    return text.replace(/\bimport\.meta\b/g, `__meta_${id}`).replace(/\b(__(?:dir|file))name\b/g, `$1${id}`);
  }

  #load(file: string) {
    const { repository, entries } = this.options;
    const text = repository.read(file);
    if (text === undefined)
      return { contents: `module.exports = ${HOOKS}.load(${JSON.stringify(repository.virtualPath(file))});` };
    if (!CODE_FILE.test(file)) return { contents: text, loader: loaderOf(file) };
    if (!isInstalled(relative(repository.root, file))) this.sources.set(file, text);
    const broken = [...this.unparsable.keys()].indexOf(file);
    if (broken >= 0) return { contents: `module.exports = {}; throw new SyntaxError('${UNPARSABLE}${broken}');` };
    const isMain = String(file === entries.at(-1));
    const contents = this.#withOwnPlace(file, text)
      .replace(/\brequire\.main ===? module\b|\bmodule ===? require\.main\b/g, (test) => isMain.padEnd(test.length))
      // With no `require` of its own, the file's requires are followed like any other's.
      .replace(/\b(const|let|var) require( = (\w+\.)?createRequire\()/g, '$1 requir_$2')
      // The sandbox's places are those of this text, whatever it was built from.
      .replace(/^\/\/[#@] sourceMappingURL=.*/gm, '');
    return { contents, loader: loaderOf(file) };
  }

  plugin(): Plugin {
    return {
      name: 'sandbox',
      setup: (esbuild) => {
        esbuild.onResolve(
          { filter: this.missing.size > 0 ? /./ : /^[^./]/ },
          ({ path, resolveDir, kind, importer, pluginData }) => {
            if (pluginData || (path.startsWith('.') && !this.missing.has(path))) return undefined;
            return this.#resolve(esbuild, path, resolveDir, kind as 'import-statement', importer).then(
              (found) => found || { path, namespace: STAND_IN },
            );
          },
        );
        esbuild.onLoad({ filter: /./, namespace: STAND_IN }, ({ path }) => ({
          contents: `module.exports = ${HOOKS}.load(${JSON.stringify(path)});`,
        }));
        esbuild.onLoad({ filter: /./, namespace: 'file' }, ({ path }) => this.#load(path));
      },
    };
  }

  /** Refuses each installed package that is too large or reaches outside. True if there was one. */
  refuseUnfit({ inputs }: Metafile): boolean {
    const before = this.refused.size;
    const imports = Object.entries(inputs).flatMap(([file, input]) => (isInstalled(file) ? [] : input.imports));
    for (const { path, original = path } of imports.filter(({ path }) => isInstalled(path))) {
      const reached = new Set([path]);
      for (const file of reached) for (const next of inputs[file]?.imports ?? []) reached.add(next.path);
      const bytes = [...reached].reduce((sum, file) => sum + (inputs[file]?.bytes ?? 0), 0);
      const reachesOutside = [...reached].some(
        (file) => file.endsWith('.node') || OUTSIDE_WORLD.test(file.replace(`${STAND_IN}:`, '')),
      );
      if (bytes > MOST_PACKAGE_BYTES || reachesOutside) this.refused.add(packageNameOf(original));
    }
    return this.refused.size > before;
  }

  /** Finds a way round a build's error, or throws the reason why there is none. */
  async workAround({ text, location }: Message): Promise<void> {
    const { repository } = this.options;
    const file = resolve(repository.root, location?.file ?? '');
    const unresolved = /^Could not resolve "(\..*)"$/.exec(text)?.[1];
    if (unresolved) return void this.missing.add(unresolved);
    if (location && isInstalled(location.file)) {
      return void this.refused.add(packageNameOf(location.file.split('node_modules/').at(-1) as string));
    }
    const place = location && { file: displayPath(file), line: location.line, column: location.column + 1 };
    const source = this.sources.get(file);
    // On its own, with no output format to satisfy, a file is refused only for its grammar. JSX in a .js file may be compiled.
    const alone =
      source === undefined
        ? []
        : await transform(source, { loader: loaderOf(file).replace(/^js$/, 'jsx') as Loader, logLevel: 'silent' }).then(
            () => [],
            ({ errors }: BuildFailure) => errors,
          );
    if (!place || alone.length === 0 || source?.includes('@flow')) {
      throw new Undetermined({
        code: 'not-bundled',
        data: { reason: place ? `${place.file}:${place.line}: ${text}` : text },
      });
    }
    if (!this.unparsable.has(file)) this.unparsable.set(file, { name: 'SyntaxError', message: text, location: place });
  }
}

async function bundleWith(bundler: Bundler) {
  const { repository, entries } = bundler.options;
  const imports = entries.map(
    (entry) => `import ${JSON.stringify(`./${posix.join(...relative(repository.root, entry).split(sep))}`)};`,
  );
  for (let attempt = 1; attempt <= MOST_ATTEMPTS; attempt++) {
    try {
      const { outputFiles, metafile } = await build({
        stdin: { contents: imports.join('\n'), resolveDir: repository.root },
        absWorkingDir: repository.root,
        outfile: join(repository.root, 'actor.js'),
        bundle: true,
        write: false,
        format: 'esm',
        platform: 'node',
        // A package's word that it has no side effects would drop the entry itself.
        ignoreAnnotations: true,
        sourcemap: 'external',
        sourcesContent: false,
        legalComments: 'none',
        supported: UNSUPPORTED,
        metafile: true,
        logLevel: 'silent',
        plugins: [bundler.plugin()],
      });
      const textOf = (isMap: boolean) => outputFiles.find(({ path }) => path.endsWith('.map') === isMap)?.text ?? '';
      if (!bundler.refuseUnfit(metafile)) return { code: textOf(false), map: textOf(true) };
    } catch (error) {
      const { errors, message } = error as BuildFailure;
      // Without a list of errors, esbuild's process has died, and stopping it lets the next build start another.
      if (!errors) await stop();
      for (const each of errors ?? [{ text: message, location: null }]) await bundler.workAround(each as Message);
    }
  }
  throw new Undetermined({ code: 'not-bundled', data: { reason: 'too many of its imports failed' } });
}

function instrumented(code: string): Instrumented {
  try {
    return instrument(code);
  } catch (error) {
    throw new Undetermined({ code: 'not-bundled', data: { reason: (error as Error).message } });
  }
}

/** One script of the author's code and the plain packages that are installed. Nothing of theirs is executed here. */
export async function bundleActor(options: BundleOptions): Promise<Bundle> {
  const bundler = new Bundler(options);
  const { code, map } = await bundleWith(bundler);
  if (code.length > MOST_BYTES) throw new Undetermined({ code: 'sandbox-limit', data: { limit: 'size' } });
  const { repository, entries } = options;
  const folder = JSON.stringify(repository.virtualPath(dirname(entries.at(-1) as string)));
  const opening = `${HOOKS}.start(async () => { var require = ${HOOKS}.requireFrom(${folder}); ${bundler.definitions.join(' ')}`;
  const wrapped = `${opening}\n${code.replace(/^#!.*/, '')}\n});`;
  return {
    ...instrumented(wrapped),
    code: wrapped,
    map,
    libraries: [...bundler.libraries].sort(),
    sources: new Map([...bundler.sources].sort(([a], [b]) => (a < b ? -1 : 1))),
    unparsable: [...bundler.unparsable.values()],
  };
}
