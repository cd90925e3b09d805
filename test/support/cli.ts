import { spawn } from 'node:child_process';
import { join } from 'node:path';

export const CLI = join(process.env.FIRSTCALL_TEST_BUILD, 'cli.js');

/** Starts the built CLI. `done` gives its exit code and output. */
export function start(args, { cwd = undefined, env = {}, launcher = [] } = {}) {
  const [program, ...words] = [...launcher, process.execPath, CLI, ...args];
  const child = spawn(program, words, { cwd, env: { ...process.env, ...env } });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (chunk) => {
      output[name] += chunk;
    });
  }
  const done = new Promise((resolve) => child.on('close', (code) => resolve({ code, ...output })));
  return { child, output, done };
}

export function firstcall(args, options = {}) {
  const { child, done } = start(args, options);
  child.stdin.end();
  return done;
}

/** Makes `run` ask for `--format json`, and add the parsed report to its result. */
export function withReport(run) {
  return async ([command, ...args], options = {}) => {
    const result = await run([command, '--format', 'json', ...args], options);
    if (result.stdout === '') throw new Error(`No report. Exit code ${result.code}: ${result.stderr}`);
    return { ...result, report: JSON.parse(result.stdout) };
  };
}

export const firstcallJson = withReport(firstcall);
