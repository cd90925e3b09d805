import { spawn, spawnSync } from 'node:child_process';
import { shellWord } from '../../src/text/escape.js';
import { CLI } from './cli.js';

/** Permissions bind root only in a user namespace that does not map it. */
export const UNPRIVILEGED = process.getuid?.() === 0 ? ['unshare', '--user'] : [];

/** Runs a bash script in which `firstcall` is the built CLI. */
export function inShell(script, { cwd = undefined, launcher = [] } = {}) {
  const [program, ...args] = [...launcher, 'bash', '-c', `firstcall() { "$NODE" "$CLI" "$@"; }; ${script}`];
  const env = { ...process.env, NODE: process.execPath, CLI };
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, env, encoding: 'utf8' });
  return { code: status, stdout, stderr };
}

/** Whether util-linux's `script` is here to provide a terminal. */
export const hasTerminal = spawnSync('script', ['-qec', 'true', '/dev/null']).status === 0;

/** Runs the CLI on a terminal of so many columns, and types an answer at each question. */
export function onTerminal(args, { cwd = undefined, env = {}, columns = 80, prompt = '? ', answers = [] } = {}) {
  const line = `stty cols ${columns}; ${[process.execPath, CLI, ...args].map(shellWord).join(' ')}`;
  const child = spawn('script', ['-qec', line, '/dev/null'], { cwd, env: { ...process.env, TERM: 'xterm', ...env } });
  let [screen, answered] = ['', 0];
  child.stdout.setEncoding('utf8').on('data', (chunk) => {
    screen += chunk;
    if (answered < answers.length && screen.split(prompt).length - 1 > answered) child.stdin.write(answers[answered++]);
  });
  return new Promise((resolve) => child.on('close', (code) => resolve({ code, screen: screen.replaceAll('\r', '') })));
}
