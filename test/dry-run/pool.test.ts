import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Thread } from '../../src/system/pool.js';
import { folderWith } from '../support/fixtures.js';

const WORKER = `const { parentPort } = require('node:worker_threads');
parentPort.on('message', ({ task, argument }) => {
  while (task === 'hang');
  if (task === 'crash') throw new Error('Broken.');
  parentPort.postMessage({ value: argument });
});`;

test.each([
  ['hang', 'time'],
  ['crash', undefined],
])('a job that makes its thread %s fails its own group and no other', async (task, limit) => {
  const folder = folderWith();
  writeFileSync(join(folder, 'worker.js'), WORKER);
  vi.stubEnv('FIRSTCALL_TEST_BUILD', folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  const [thread, group] = [new Thread(), {}];
  const timeLimitMs = limit && 20;
  const jobs = [
    thread.run(task, 0, timeLimitMs, group),
    thread.run('echo', 1, undefined, group),
    thread.run('echo', 2),
  ];
  const lost = { status: 'rejected', reason: { name: 'ThreadLost', limit } };
  expect(await Promise.allSettled(jobs)).toMatchObject([lost, lost, { value: 2 }]);
});
