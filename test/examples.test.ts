import { expect, test } from 'vitest';
import { check, loadTargets } from '../src/index.js';
import { firstcall } from './support/in-process.js';

test('the examples get the findings that the docs show', async () => {
  const { targets } = await check(await loadTargets('examples'));
  const lines = targets.flatMap(({ name, code, findings }) => [
    `${name} (code ${code?.checked ? 'checked' : 'not checked'})`,
    ...findings.map(
      ({ severity, rule, location, message }) =>
        `  ${severity} ${rule} ${location.file}:${location.line}\n    ${message}`,
    ),
  ]);
  await expect(`${lines.join('\n')}\n`).toMatchFileSnapshot('snapshots/examples.txt');
});

test('call follows a call into the code, and shows its request or its failure', async () => {
  const asked = await firstcall(['call', 'examples/job-search', '--args', '{"query":"vet"}']);
  expect([asked.code, asked.stdout]).toEqual([
    0,
    expect.stringContaining('GET https://jobs.example.com/search?q=vet&near=New+York'),
  ]);
  const failed = await firstcall(['call', 'examples/job-search', '--id', 'left-out:query']);
  expect([failed.code, failed.stdout]).toEqual([
    1,
    expect.stringMatching(/Give a query\.\s+At examples\/job-search\/src\/main\.js:6/),
  ]);
  const skipped = await firstcall(['call', 'examples/job-search', '--id', 'empty', '--no-code']);
  expect([skipped.code, skipped.stdout]).toEqual([0, expect.stringContaining('The code was not tried')]);
});
