import { vi } from 'vitest';
import { withReport } from './cli.js';

let runs = 0;

async function runMain(args, cwd) {
  const [before, { argv }, output] = [process.cwd(), process, { stdout: '', stderr: '' }];
  const spies = Object.keys(output).flatMap((stream) => [
    vi.spyOn(process[stream], 'on').mockReturnThis(),
    vi.spyOn(process[stream], 'write').mockImplementation((text) => {
      output[stream] += text;
      return true;
    }),
  ]);
  process.argv = [process.execPath, 'firstcall', ...args];
  process.chdir(cwd);
  try {
    // The query makes it a new module, so that it runs again.
    await import(/* @vite-ignore */ `../../src/cli/main.ts?run=${++runs}`);
    return { code: process.exitCode ?? 0, ...output };
  } finally {
    process.chdir(before);
    Object.assign(process, { argv, exitCode: undefined });
    for (const spy of spies) spy.mockRestore();
  }
}

let last = Promise.resolve();

/**
 * Runs the CLI from its sources in this process, one command at a time, which spares each its start-up.
 * A test of stdin, signals, the environment or `--help` needs the real process of cli.ts.
 */
export function firstcall(args, { cwd = '.' } = {}) {
  const result = last.then(() => runMain(args, cwd));
  last = result.catch(() => {});
  return result;
}

export const firstcallJson = withReport(firstcall);
