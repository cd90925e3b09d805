import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { openRunner } from '../../src/run/runner/index.js';
import { loadTargets } from '../../src/sources/load.js';
import { actorFiles, folderWith, inputSchema } from '../support/fixtures.js';

/** It is removed with the tests' build. */
function environmentOf(python, ...flags) {
  const folder = mkdtempSync(join(process.env.FIRSTCALL_TEST_BUILD, 'venv-'));
  execFileSync(python, ['-m', 'venv', '--without-pip', ...flags, folder]);
  return folder;
}

const bare = environmentOf('python3');

const withClients = ['/usr/bin/python3', 'python3'].find(
  (python) => spawnSync(python, ['-c', 'import aiohttp, httpx, requests']).status === 0,
);

/** A virtual environment that has the real httpx, requests and aiohttp, which .ci/run installs. */
export const REAL_PACKAGES = withClients && environmentOf(withClients, '--system-site-packages');

export const QUERY = { query: { prefill: 'tea' } };

/** The code's first line is this line of main.py. */
export const FIRST_LINE = 7;

/** An Actor's folder with nothing installed. Its code finds `Actor` started and `given` read, and `top` before it. */
export function pythonActor(code, { top = '', fields = QUERY, required = [], files = {}, packages = bare } = {}) {
  const body = code.replace(/^/gm, '        ');
  const root = folderWith({
    ...actorFiles('one', inputSchema(fields, { required })),
    'one/top.py': top,
    'one/main.py': `import asyncio, json, os\nfrom apify import Actor\nfrom top import *\nasync def main():\n    async with Actor:\n        given = await Actor.get_input()\n${body}\nasyncio.run(main())\n`,
    ...Object.fromEntries(Object.entries(files).map(([path, content]) => [`one/${path}`, content])),
  });
  symlinkSync(packages, join(root, 'one', '.venv'));
  return join(root, 'one');
}

export async function factsOf(code, { input = { query: 'tea' }, upstream = undefined, ...options } = {}) {
  const [target] = await loadTargets([pythonActor(code, options)]);
  const runner = await openRunner(target);
  onTestFinished(() => runner.close(false));
  return runner.run(input, { upstream });
}
