import { cpSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { LIBRARIES } from '../src/dry-run/libraries.js';
import { HOOKS, SCRIPTS, UNSUPPORTED } from '../src/dry-run/protocol.js';

/** Half of zod is its messages in other languages, and every byte is parsed when an Actor imports it. */
const englishOnly: Plugin = {
  name: 'english-only',
  setup(bundler) {
    bundler.onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({
      contents: "export { default as en } from './en.js';",
    }));
  },
};

/** Writes QuickJS and the scripts that run inside it, and gives the files that went into them. */
export async function bundleSandbox(outdir: string): Promise<string[]> {
  cpSync(fileURLToPath(import.meta.resolve('@jitl/quickjs-wasmfile-release-sync/wasm')), `${outdir}/quickjs.wasm`);
  const options = {
    bundle: true,
    format: 'iife',
    supported: UNSUPPORTED,
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 500,
    metafile: true,
    logLevel: 'warning',
  } satisfies BuildOptions;
  const libraries = Object.entries(LIBRARIES).map(([name, { module }]) =>
    build({
      ...options,
      stdin: { contents: `${HOOKS}.addLibrary('${name}', require('${module}'));`, resolveDir: '.' },
      outfile: `${outdir}/${name}.js`,
      minifyIdentifiers: true,
      plugins: [englishOnly],
    }),
  );
  const standIns = build({
    ...options,
    entryPoints: ['src/dry-run/guest/main.ts'],
    outfile: `${outdir}/${SCRIPTS.standIns}`,
  });
  const builds = await Promise.all([standIns, ...libraries]);
  return builds.flatMap(({ metafile }) => Object.keys(metafile.inputs));
}
