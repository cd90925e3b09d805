import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

export const CLI = resolve('dist/cli.js');
export const binary = (name: string) => resolve('node_modules/.bin', name);

export const scratch = mkdtempSync(join(tmpdir(), 'firstcall-bench-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** Lets the Actors in this folder import the real SDK. */
export function linkSdk(folder: string): void {
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(resolve('node_modules/apify'), join(folder, 'node_modules/apify'), 'junction');
}

/** A trial only shows that a benchmark still runs. */
export const IS_TRIAL = process.env.FIRSTCALL_BENCH_TRIAL !== undefined;
export const sized = (count: number) => (IS_TRIAL ? Math.min(count, 12) : count);

export const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? 0;

export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Each one's median time in ms. They take turns, so that a busy moment slows them all alike. */
export async function sideBySide<Name extends string>(rounds: number, works: Record<Name, () => unknown>) {
  const entries = Object.entries<() => unknown>(works).map(([name, work]) => ({ name, work, times: [] as number[] }));
  for (let round = 0; round < (IS_TRIAL ? 1 : rounds); round++)
    for (const { work, times } of entries) times.push(await timed(work));
  return Object.fromEntries(entries.map(({ name, times }) => [name, Math.round(median(times))])) as Record<
    Name,
    number
  >;
}

const QUIET_APIFY = {
  APIFY_CLI_DISABLE_TELEMETRY: '1',
  APIFY_CLI_SKIP_UPDATE_CHECK: '1',
  npm_config_update_notifier: 'false',
  HOME: scratch,
};

/** Runs a whole Node process, and reads its output through a pipe. Exit code 1 stands for findings. */
export function nodeIn(cwd: string, ...args: string[]): string {
  const env = { ...process.env, ...QUIET_APIFY };
  const { status, stderr } = spawnSync(process.execPath, args, { cwd, env, maxBuffer: 2 ** 31 });
  if (status !== 0 && !(status === 1 && args.includes(CLI))) throw new Error(`${args.join(' ')}: ${stderr}`);
  return stderr.toString();
}

export const node = (...args: string[]) => nodeIn(scratch, ...args);

const LIBRARY_CALLS = {
  check: 'await firstcall.check(await firstcall.loadTargets(paths))',
  fix: 'for await (const plan of firstcall.planFixes(await firstcall.loadTargets(paths)));',
  diff: 'await firstcall.diff(...paths)',
};

/** Node's arguments for a program that does a command's work through the built library. */
export function inLibrary(command: keyof typeof LIBRARY_CALLS, ...paths: string[]): string[] {
  const library = JSON.stringify(pathToFileURL(resolve('dist/index.js')));
  const program = `import * as firstcall from ${library};
    const paths = ${JSON.stringify(paths)};
    ${LIBRARY_CALLS[command]}`;
  return ['--input-type=module', '--eval', program];
}

/** From Linux's own count, since maxRSS starts at that of the parent. */
const PRINT_PEAK = `data:text/javascript,import fs from 'node:fs'; import { isMainThread } from 'node:worker_threads';
  if (isMainThread) process.on('exit', () => fs.writeSync(2, fs.readFileSync('/proc/self/status')))`;

export function peakMegabytes(...args: string[]): number | undefined {
  if (process.platform !== 'linux') return undefined;
  return Math.round(Number(/VmHWM:\s*(\d+)/.exec(node('--import', PRINT_PEAK, ...args))?.[1]) / 1024);
}
