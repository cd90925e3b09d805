import { readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { serialize } from 'node:v8';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { Machine } from '../src/dry-run/host/machine.js';
import { LIBRARIES } from '../src/dry-run/libraries.js';
import { BLANK_STATE, HOOKS, SCRIPTS, UNSUPPORTED } from '../src/dry-run/protocol.js';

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
  const wasm = readFileSync(fileURLToPath(import.meta.resolve('@jitl/quickjs-wasmfile-release-sync/wasm')));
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
  const standIns = await build({
    ...options,
    entryPoints: ['src/dry-run/guest/main.ts'],
    write: false,
  });
  const builds = [standIns, ...(await Promise.all(libraries))];
  const machine = await Machine.start(wasm);
  machine.evaluate(standIns.outputFiles[0]?.text ?? '', SCRIPTS.standIns);
  writeFileSync(`${outdir}/${BLANK_STATE}`, serialize(machine.snapshot()));
  writeFileSync(`${outdir}/quickjs.wasm`, wasm);
  return builds.flatMap(({ metafile }) => Object.keys(metafile.inputs));
}
