// `firstcall check` with the dry run, beside `apify validate-schema` and one `apify run`, as whole processes.
import { cpSync, mkdirSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { check, loadTargets } from '../src/index.js';
import { findStartCommand } from '../src/sources/start-command.js';
import { SCHEMA_FILE } from './folders.js';
import { binary, CLI, inLibrary, linkSdk, node, nodeIn, peakMegabytes, scratch, sideBySide, sized } from './timing.js';

const ROUNDS = 5;
const SOURCE = resolve(process.env.FIRSTCALL_CODE ?? 'test/corpus/actors');

/** A copy is a repository of its own, so that it finds none of the packages that are installed here. */
function copyOf(source: string, name: string): string {
  const copy = join(scratch, name);
  mkdirSync(join(copy, '.git'), { recursive: true });
  cpSync(source, copy, { recursive: true, verbatimSymlinks: true });
  return copy;
}

const found = (await loadTargets(SOURCE)).flatMap((target) => {
  if (target.kind !== 'actor' || !target.folder) return [];
  const language = findStartCommand(target.folder, target.definition)?.language;
  return language === 'javascript' ? relative(SOURCE, target.folder) : [];
});
if (found.length === 0) throw new Error(`${SOURCE} holds no JavaScript or TypeScript Actor.`);

const count = sized(100);
const roots =
  found.length >= count
    ? [SOURCE]
    : Array.from({ length: Math.ceil(count / found.length) }, (_, at) => copyOf(SOURCE, `copy-${at}`));
const all = roots.flatMap((root) => found.map((path) => join(root, path)));
const spread = (folders: string[], length: number) =>
  Array.from({ length }, (_, at) => folders[Math.floor((at * folders.length) / length)] as string);
const hundred = spread(all, count);

// `apify run` needs an Actor's packages and its upstream, so it gets one that has no upstream and needs only the SDK.
const offline = copyOf('test/corpus/actors/text-statistics', 'offline');
linkSdk(offline);

const checking =
  (...args: string[]) =>
  () =>
    node(CLI, 'check', ...args);
const singles = spread(all.slice(0, found.length), Math.min(5, found.length));
const times: Record<string, number> & { T: number } = await sideBySide(ROUNDS, {
  T: () => node(binary('apify'), 'validate-schema', resolve('examples/vehicle-lookup', SCHEMA_FILE)),
  'apify run, one call of text-statistics': () => nodeIn(offline, binary('apify'), 'run', '--input', '{"text":"Hi."}'),
  'check text-statistics': checking(offline),
  ...Object.fromEntries(singles.map((folder, at) => [`check ${basename(folder)} (${at + 1})`, checking(folder)])),
  [`check ${count} Actors`]: checking(...hundred),
  [`check ${count} Actors --no-code`]: checking(...hundred, '--no-code'),
  [`the library on ${count} Actors`]: () => node(...inLibrary('check', ...hundred)),
});

const { targets } = await check(await loadTargets(hundred));
const checked = targets.filter(({ code }) => code?.checked).length;
console.log(`${found.length} Actors of ${SOURCE}, median of ${ROUNDS}. The code of ${checked} of ${count} was checked`);
console.table(Object.entries(times).map(([what, ms]) => ({ what, ms, 'in T': Number((ms / times.T).toFixed(3)) })));
console.log("Peak memory in MB, without esbuild's own process");
console.table({
  '1 Actor': peakMegabytes(CLI, 'check', ...singles.slice(0, 1)),
  [`${count} Actors`]: peakMegabytes(CLI, 'check', ...hundred),
});
