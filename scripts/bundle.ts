// Bundles the CLI and the library. What package.json lists as a dependency stays outside; the rest is bundled,
// because loading those packages file by file takes longer than a whole check.
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { build, type Plugin } from 'esbuild';
import { globSync } from 'tinyglobby';
import { keptTogether, startUpPlugins } from './bundle-plugins.js';
import { bundleSandbox } from './bundle-sandbox.js';
import { licenceNotices } from './notices.js';

const outdir = process.argv[2] ?? 'dist';
const { dependencies, peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

async function bundle(entryPoints: Record<string, string>, ...plugins: Plugin[]): Promise<string[]> {
  const { metafile } = await build({
    entryPoints,
    outdir,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    mainFields: ['module', 'main'],
    target: 'node26',
    minify: true,
    lineLimit: 500,
    external: ['esbuild', ...Object.keys({ ...dependencies, ...peerDependencies })],
    banner: {
      js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
    },
    plugins: [...startUpPlugins, ...plugins],
    metafile: true,
    logLevel: 'warning',
  });
  return Object.keys(metafile.inputs);
}

rmSync(outdir, { recursive: true, force: true });
const inputs = [
  ...(await bundle(
    { cli: 'src/cli/main.ts', index: 'src/index.ts' },
    keptTogether('src/check.ts', 'src/report/prepare.ts'),
  )),
  // A thread that only runs sandboxes must not load the whole check.
  ...(await bundle({ worker: 'src/worker.ts' })),
];

// These are loaded into other processes, so they are CommonJS and stand alone. An Actor's command may name an older Node.
await build({
  entryPoints: { preload: 'src/run/preload/index.ts', janitor: 'src/run/runner/janitor-main.ts' },
  outdir,
  outExtension: { '.js': '.cjs' },
  bundle: true,
  platform: 'node',
  target: 'node18',
  logLevel: 'warning',
});

for (const file of globSync('src/run/python/*.py')) cpSync(file, `${outdir}/python/${basename(file)}`);

const inSandbox = await bundleSandbox(`${outdir}/sandbox`);
writeFileSync(`${outdir}/THIRD-PARTY-NOTICES.txt`, licenceNotices([...inputs, ...inSandbox]));
