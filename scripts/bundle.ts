// Bundles the CLI and the library. What package.json lists as a dependency stays outside; the rest is bundled,
// because loading those packages file by file takes longer than a whole check.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build, type Plugin } from 'esbuild';
import { licenceNotices } from './notices.js';

const outdir = process.argv[2] ?? 'dist';
const { dependencies, peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

/** @apify/input_schema imports these for functions that firstcall never calls. Marked pure, they are left out. */
const dropUnusedImports: Plugin = {
  name: 'drop-unused-imports',
  setup(bundler) {
    bundler.onResolve(
      { filter: /^(acorn-loose|@apify\/(utilities|log|consts))$/ },
      async ({ path, resolveDir, kind, pluginData }) => {
        if (pluginData) return undefined;
        return { ...(await bundler.resolve(path, { resolveDir, kind, pluginData: true })), sideEffects: false };
      },
    );
  },
};

rmSync(outdir, { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: { cli: 'src/cli/main.ts', index: 'src/index.ts' },
  outdir,
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  mainFields: ['module', 'main'],
  target: 'node20.19',
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 500,
  external: Object.keys({ ...dependencies, ...peerDependencies }),
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
  plugins: [dropUnusedImports],
  metafile: true,
  logLevel: 'warning',
});

// Loaded into an Actor's process by --require, so it is CommonJS and stands alone.
await build({
  entryPoints: ['src/local/preload/index.ts'],
  outfile: `${outdir}/preload.cjs`,
  bundle: true,
  platform: 'node',
  target: 'node18',
  logLevel: 'warning',
});

writeFileSync(`${outdir}/THIRD-PARTY-NOTICES.txt`, licenceNotices(Object.keys(metafile.inputs)));
