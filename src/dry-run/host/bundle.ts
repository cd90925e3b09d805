import { createRequire } from 'node:module';
import { dirname, join, relative, resolve, sep } from 'node:path';
import type { BuildFailure, Message, Plugin } from 'esbuild';
import type { Thrown } from '../../core/run.js';
import { Undetermined } from '../../system/errors.js';
import { displayPath } from '../../system/paths.js';
import { HOOKS, UNSUPPORTED } from '../protocol.js';
import { type Instrumented, instrument } from './instrument.js';
import { Loader, notFound, supplied, syntaxOf } from './loader.js';
import { packageNameOf } from './packages.js';
import type { PlainNode } from './plain-node.js';
import { type Find, isInstalled, NOT_FOUND, Resolver, type ResolverOptions, SUPPLIED } from './resolver.js';

// An import would scan all of this CommonJS package for its exports first.
const { build, stop, transform }: typeof import('esbuild') = createRequire(import.meta.url)('esbuild');

const MOST_BYTES = 6 * 2 ** 20;
const MOST_ATTEMPTS = 6;

export interface Bundle extends Instrumented {
  /** The script before it was instrumented, and its source map. */
  code: string;
  map: string;
  libraries: string[];
  sources: Loader['sources'];
  unparsable: Thrown[];
  /** Why Node would refuse to start it. */
  linkFault?: Thrown;
}

export interface BundleOptions extends ResolverOptions {
  /** Node itself starts the author's files, with no compiler between. */
  isRunAsWritten: boolean;
  /** Set where no build step could change or add a file either. */
  plainNode?: PlainNode;
}

// Each thread has a bundler, and an Actor is small: Go's own threads and frequent collections would only cost time.
// This is the worker's own copy of the environment.
Object.assign(process.env, { GOMAXPROCS: '1', GOGC: '400', GOMEMLIMIT: '100MiB' });
// The bundler's process takes a while to start, which it can do while QuickJS is loaded.
void transform('').catch(() => {});

const notBundled = (reason: string) => new Undetermined({ code: 'not-bundled', data: { reason } });

function pluginOf(resolver: Resolver, loader: Loader): Plugin {
  return {
    name: 'sandbox',
    setup(esbuild) {
      const filter = resolver.missing.size > 0 ? /./ : /^[^./]/;
      esbuild.onResolve({ filter }, ({ path, resolveDir, kind, importer, pluginData: isOwnSearch }) => {
        if (isOwnSearch || (path.startsWith('.') && !resolver.missing.has(path))) return undefined;
        const isRequired = kind === 'require-call' && path.startsWith('.');
        if (isRequired && loader.plainNode?.isUnrequirable(path, resolveDir)) return { path, namespace: NOT_FOUND };
        const find: Find = async (specifier, folder) => {
          const found = await esbuild.resolve(specifier, { resolveDir: folder, kind, importer, pluginData: true });
          return found.errors.length === 0 && !found.external && !loader.unreadable.has(found.path)
            ? found.path
            : undefined;
        };
        return resolver.resolve(path, resolveDir, find);
      });
      esbuild.onLoad({ filter: /./, namespace: SUPPLIED }, ({ path }) => supplied(path));
      esbuild.onLoad({ filter: /./, namespace: NOT_FOUND }, ({ path }) => notFound(path));
      esbuild.onLoad({ filter: /./, namespace: 'file' }, ({ path }) => loader.load(path));
    },
  };
}

/** On its own, with no output format to satisfy, a file is refused only for its grammar. */
async function breaksGrammar(file: string, text: string, isRunAsWritten: boolean): Promise<boolean> {
  const syntax = syntaxOf(file);
  // A compiler may take JavaScript with JSX or Flow's types in it.
  const loader = syntax === 'js' && !isRunAsWritten ? 'tsx' : syntax;
  return transform(text, { loader, logLevel: 'silent' }).then(
    () => false,
    ({ errors }: BuildFailure) => errors?.length > 0,
  );
}

/** Finds a way round one of a build's errors, or throws the reason why there is none. */
async function workAround(
  { text, location, pluginName }: Message,
  options: BundleOptions,
  resolver: Resolver,
  loader: Loader,
) {
  const unresolved = /^Could not resolve "(\..*)"$/.exec(text)?.[1];
  if (unresolved) return resolver.missing.add(unresolved);
  if (!location || pluginName) throw notBundled(text);
  if (isInstalled(location.file))
    return resolver.refused.add(packageNameOf(location.file.split('node_modules/').at(-1) as string));
  const file = resolve(options.repository.root, location.file);
  const place = { file: displayPath(file), line: location.line, column: location.column + 1 };
  const source = loader.sources.get(file);
  if (/^Cannot assign to .* constant$/.test(text)) return loader.throwOnAssignment(file, location);
  const isBadImport = options.isRunAsWritten && syntaxOf(file) === 'js' && text.startsWith('No matching export');
  if (source === undefined || !(isBadImport || (await breaksGrammar(file, source, options.isRunAsWritten)))) {
    throw notBundled(`${place.file}:${place.line}: ${text}`);
  }
  return (
    loader.unparsable.has(file) || loader.unparsable.set(file, { name: 'SyntaxError', message: text, location: place })
  );
}

async function bundleWith(options: BundleOptions, resolver: Resolver, loader: Loader) {
  const { root } = options.repository;
  const entry = `./${relative(root, options.entry).replaceAll(sep, '/')}`;
  for (let attempt = 1; attempt <= MOST_ATTEMPTS; attempt++) {
    try {
      const { outputFiles, metafile } = await build({
        stdin: { contents: `import ${JSON.stringify(entry)};`, resolveDir: root },
        absWorkingDir: root,
        outfile: join(root, 'actor.js'),
        bundle: true,
        write: false,
        format: 'esm',
        platform: 'node',
        supported: UNSUPPORTED,
        // A package's word that it has no side effects would drop the entry itself.
        ignoreAnnotations: true,
        sourcemap: 'external',
        sourcesContent: false,
        legalComments: 'none',
        metafile: true,
        logLevel: 'silent',
        plugins: [pluginOf(resolver, loader)],
      });
      const textOf = (isMap: boolean) => outputFiles.find(({ path }) => path.endsWith('.map') === isMap)?.text ?? '';
      const isStale = [resolver.refuseUnfit(metafile), resolver.missAll(loader.unreadable, metafile)].includes(true);
      if (!isStale) return { code: textOf(false), map: textOf(true), metafile };
    } catch (error) {
      const { errors, message } = error as BuildFailure;
      if (!errors) {
        // The bundler's process has died, and stopping it lets the next build start another.
        await stop();
        throw notBundled(message);
      }
      for (const each of errors) await workAround(each, options, resolver, loader);
    }
  }
  throw notBundled('too many of its imports failed');
}

/** One script of the author's code and the plain packages that are installed. Nothing of theirs is executed here. */
export async function bundleActor(options: BundleOptions): Promise<Bundle> {
  const { repository, entry, plainNode } = options;
  const [resolver, loader] = [new Resolver(options), new Loader(repository, entry, plainNode)];
  const { code: modules, map, metafile } = await bundleWith(options, resolver, loader);
  if (modules.length > MOST_BYTES) throw new Undetermined({ code: 'sandbox-limit', data: { limit: 'size' } });
  const [file, folder] = [entry, dirname(entry)].map((path) => JSON.stringify(repository.virtualPath(path)));
  const commonJs = `var require = ${HOOKS}.requireFrom(${folder}), module = ${HOOKS}.moduleOf(${file});`;
  // The function around the modules lets them use top-level await.
  const code = `${HOOKS}.start(async () => { ${commonJs} ${loader.definitions.join(' ')}\n${modules.replace(/^#!.*/, '')}\n});`;
  try {
    return {
      ...instrument(code),
      code,
      map,
      libraries: [...resolver.libraries].sort(),
      sources: new Map([...loader.sources].sort(([a], [b]) => (a < b ? -1 : 1))),
      unparsable: [...loader.unparsable.values()],
      linkFault: plainNode?.linkFault(entry, metafile),
    };
  } catch (error) {
    throw notBundled((error as Error).message);
  }
}
