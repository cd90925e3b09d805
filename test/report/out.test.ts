import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FILES } from '../../src/report/index.js';
import { firstcall, start } from '../support/cli.js';
import { actorFiles, folderWith, inputSchema } from '../support/fixtures.js';
import { examplesReport } from './support.js';

const NAMES = ['calls.csv', 'fields.csv', 'findings.csv', 'report.html', 'report.json'];
const earlier = Object.fromEntries(NAMES.map((name) => [name, 'earlier']));
const read = (...path) => readFileSync(join(...path), 'utf8');

test('--out replaces its five files with what --format prints, and leaves nothing else', async () => {
  const out = folderWith(earlier);
  for (const [format, name] of Object.entries({ json: 'report.json', html: 'report.html', csv: 'findings.csv' })) {
    const { stdout, code } = await firstcall(['check', 'examples/page-reader', '--format', format, '--out', out]);
    expect([code, read(out, name)]).toEqual([1, stdout]);
  }
  expect(readdirSync(out).sort()).toEqual(NAMES);
});

test('a check that is killed midway leaves the earlier files whole', async () => {
  const schema = inputSchema({ query: { description: 'long '.repeat(4000) } });
  const cwd = folderWith(Object.assign({}, ...Array.from({ length: 200 }, (_, n) => actorFiles(`a${n}`, schema))));
  const out = folderWith(earlier);
  const { child, done } = start(['check', '--format', 'json', '--out', out], { cwd });
  // Megabytes remain to be printed, and the pipe holds far less, so the command cannot have finished.
  child.stdout.once('data', () => child.kill('SIGKILL'));
  await done;
  expect(NAMES.map((name) => read(out, name))).toEqual(NAMES.map(() => 'earlier'));
});

test('a folder that cannot be made stops the command before it checks anything', async () => {
  const out = join(folderWith({ taken: 'a file' }), 'taken');
  const { code, stdout, stderr } = await firstcall(['check', 'examples', '--out', out]);
  expect([code, stdout, read(out)]).toEqual([2, '', 'a file']);
  expect(stderr).toMatch(/^firstcall: .*taken.*cannot write the file/);
});

test.each(NAMES.filter((name) => name !== 'report.html'))('%s streams: its end holds no target back', async (name) => {
  const { targets, summary } = await examplesReport();
  const writer = (await FILES[name]())({});
  const target = targets.at(-1);
  expect(writer.target(target)).toContain(target.name);
  expect(writer.end(summary)).not.toContain(target.name);
});

test.each([
  ['html', 'reports/report.html'],
  ['csv', 'reports/findings.csv'],
])('the sample %s report is current', async (format, file) => {
  const { stdout } = await firstcall(['check', 'examples', '--host', 'all', '--format', format]);
  expect(stdout === read(file), `${file} is stale. Run: npx tsx scripts/sample-reports.ts`).toBe(true);
});
