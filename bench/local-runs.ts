// What `firstcall run` adds to starting the same runs directly, its own start-up included.
import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { transformSync } from 'esbuild';
import pLimit from 'p-limit';
import { loadTargets, type Report, simulateCall } from '../src/index.js';
import { CLI, IS_TRIAL, linkSdk, scratch, sideBySide } from './timing.js';

const ROUNDS = 7;
const EXAMPLE = 'examples/lead-scoring';
const execute = promisify(execFile);
linkSdk(scratch);

/** Copies of an Actor that does next to nothing, as plain JavaScript. Any real work would shrink our share. */
function copiesOfExample(name: string, count: number): string[] {
  const { code } = transformSync(readFileSync(join(EXAMPLE, 'src/main.ts'), 'utf8'), { loader: 'ts' });
  return Array.from({ length: count }, (_, at) => {
    const folder = join(scratch, `${name}-${at}`);
    cpSync(join(EXAMPLE, '.actor'), join(folder, '.actor'), { recursive: true });
    writeFileSync(join(folder, 'main.mjs'), code);
    return folder;
  });
}

const throughFirstcall = (folders: string[]) =>
  execute(process.execPath, [CLI, 'run', ...folders, '--format', 'json'], { maxBuffer: 2 ** 28 });

/** The input of each run that `run` makes of the example. Calls that give the same input share a run. */
async function inputsRun(): Promise<string[]> {
  const [target] = await loadTargets(EXAMPLE);
  if (target?.kind !== 'actor') throw new Error(`${EXAMPLE} is no Actor.`);
  const report: Report = JSON.parse((await throughFirstcall(copiesOfExample('first', 1))).stdout);
  const inputs = (report.targets[0]?.calls ?? [])
    .filter(({ observed }) => observed?.exitCode !== undefined)
    .map((call) => simulateCall(target.actor, call.arguments, call.route).input ?? {})
    .map((input) => JSON.stringify(input, Object.keys(input).sort()));
  return [...new Set(inputs)];
}

async function directly(folders: string[], inputs: string[]): Promise<void> {
  const limit = pLimit(availableParallelism());
  async function start(cwd: string, input: string): Promise<void> {
    const storage = mkdtempSync(join(scratch, 'storage-'));
    mkdirSync(join(storage, 'key_value_stores/default'), { recursive: true });
    writeFileSync(join(storage, 'key_value_stores/default/INPUT.json'), input);
    // As `run` passes them on. Node takes tens of ms to read extra certificates.
    const { PATH, NODE_EXTRA_CA_CERTS } = process.env;
    const env = { PATH, NODE_EXTRA_CA_CERTS, CRAWLEE_STORAGE_DIR: storage };
    // The example rightly fails on a blank.
    await execute(process.execPath, ['main.mjs'], { cwd, env }).catch(() => {});
  }
  await Promise.all(folders.flatMap((folder) => inputs.map((input) => limit(start, folder, input))));
}

const inputs = await inputsRun();
const rows = [];
for (const actors of IS_TRIAL ? [1] : [1, 4, 12]) {
  const folders = copiesOfExample(String(actors), actors);
  const { direct, run } = await sideBySide(ROUNDS, {
    direct: () => directly(folders, inputs),
    run: () => throughFirstcall(folders),
  });
  const overhead = `${Math.round((run / direct - 1) * 100)}%`;
  rows.push({ actors, runs: actors * inputs.length, 'direct, ms': direct, 'run, ms': run, overhead });
}
console.table(rows);
