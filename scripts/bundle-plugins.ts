// Each of these keeps work that an offline check does not need out of its start.
import { readFileSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { inputSchema } from '@apify/input_schema';
import type { Plugin } from 'esbuild';

/** Importing @apify/json_schemas compiles a meta-schema, and all that is wanted from it is one JSON value. */
const metaSchemaAsData: Plugin = {
  name: 'meta-schema-as-data',
  setup(bundler) {
    bundler.onLoad({ filter: /@apify[\\/]json_schemas[\\/]/ }, () => ({
      contents: `export const inputSchema = JSON.parse(${JSON.stringify(JSON.stringify(inputSchema))});`,
    }));
  },
};

/** A package that no longer looks as a patch expects must fail the build, and not slow every start unnoticed. */
function patched(path: string, patches: [RegExp, string][]): string {
  return patches.reduce(
    (text, [pattern, replacement]) => {
      const changed = text.replace(pattern, replacement);
      if (changed === text) throw new Error(`${path} no longer matches ${pattern}.`);
      return changed;
    },
    readFileSync(path, 'utf8'),
  );
}

/** Apify's builds set each function's name in a call, which keeps unused ones, and their imports, in a bundle. */
const dropUnusedFunctions: Plugin = {
  name: 'drop-unused-functions',
  setup(bundler) {
    bundler.onLoad({ filter: /@apify[\\/]input_(schema|secrets)[\\/].*\.mjs$/ }, ({ path }) => ({
      contents: patched(path, [
        [/^__name\(\w+, "\w+"\);$/gm, ''],
        [/^var __name = .*$/m, 'var __name = (target) => target;'],
      ]),
    }));
    bundler.onResolve(
      { filter: /^(acorn-loose|@apify\/(utilities|log|consts))$/ },
      async ({ path, resolveDir, kind, pluginData }) => {
        if (pluginData) return undefined;
        return { ...(await bundler.resolve(path, { resolveDir, kind, pluginData: true })), sideEffects: false };
      },
    );
  },
};

/** Each copy of string-width loads Unicode tables. One copy is kept, and is loaded for the first text that needs it. */
const lazyStringWidth: Plugin = {
  name: 'lazy-string-width',
  setup(bundler) {
    const real = JSON.stringify(fileURLToPath(import.meta.resolve('string-width')));
    bundler.onResolve({ filter: /^string-width$/ }, ({ path, kind }) =>
      kind === 'import-statement' ? { path, namespace: 'lazy' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'lazy' }, () => ({
      contents: `export default (text) => (/[^ -~]/.test(text) ? require(${real}).default(text) : text.length);`,
      resolveDir: '.',
    }));
  },
};

const spelled = (path: string) => JSON.stringify(resolve(path));

/**
 * The bundler gives each set of importers a chunk of its own, and Node takes a millisecond to load one. When every
 * lazy module imports these, which are loaded by then anyway, they stay together.
 */
export const keptTogether = (...modules: string[]): Plugin => ({
  name: 'kept-together',
  setup(bundler) {
    bundler.onResolve({ filter: /^\./ }, async ({ path, resolveDir, kind }) => {
      if (kind !== 'dynamic-import') return undefined;
      const real = await bundler.resolve(path, { resolveDir, kind: 'import-statement' });
      return { path: relative('.', real.path), namespace: 'together' };
    });
    bundler.onLoad({ filter: /./, namespace: 'together' }, ({ path }) => ({
      contents: [...modules.map((name) => `import ${spelled(name)};`), `export * from ${spelled(path)};`].join('\n'),
      resolveDir: '.',
    }));
  },
});

export const startUpPlugins = [metaSchemaAsData, dropUnusedFunctions, lazyStringWidth];
