import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { actorFromSchema, check } from '../../src/index.js';
import { firstcall, firstcallJson } from '../support/cli.js';
import { actorFiles, folderWith, inputSchema } from '../support/fixtures.js';
import { csvRecords, csvRows, examplesReport, render, reportFullOf } from './support.js';

const report = await examplesReport({ config: { hosts: ['all'] } });

test.each([
  ['csv', 'findings'],
  ['calls.csv', 'calls'],
  ['fields.csv', 'fields'],
])('%s has a row for each of the %s, and the docs name its columns', async (name, part) => {
  const [head, ...rows] = csvRows(await render(report, name));
  expect(rows.map(([target]) => target)).toEqual(report.targets.flatMap((t) => t[part].map(() => t.name)));
  const docs = readFileSync('docs/reports.md', 'utf8');
  expect(head.filter((column) => !docs.includes(`\`${column}\``))).toEqual([]);
});

test('a field says whether it is required, how it is listed, and what it holds', async () => {
  const fields = { query: { default: 'cats', prefill: 'cats' }, offset: { type: 'integer', default: -1, prefill: 2 } };
  const actor = actorFromSchema(inputSchema(fields, { required: ['query'] }), { name: 'user/a' });
  expect(csvRecords(await render(await check([actor]), 'fields.csv'))).toMatchObject([
    { required: 'true', listed_required: 'false', default: '"cats"', default_equals_prefill: 'true', kind: 'subject' },
    { required: 'false', default: '-1', prefill: '2', default_equals_prefill: 'false', kind: 'setting' },
  ]);
});

test('no cell is longer than Excel can hold', async () => {
  const cells = csvRows(await render(await reportFullOf('x'.repeat(40_000)), 'calls.csv')).flat();
  expect(Math.max(...cells.map((cell) => cell.length))).toBe(32_000);
});

test.skipIf(process.platform === 'win32')(
  'a replay command, run in a shell as it is, gives the verdict of its call',
  async () => {
    const fields = { "it's $HOME": { default: '`id` "x"' }, days: { type: 'integer', default: 3, maximum: 7 } };
    const config = { targets: { mine: { calls: [{ name: 'own', arguments: { days: 99 }, expect: 'accepted' }] } } };
    const cwd = folderWith({
      ...actorFiles('my actor', inputSchema(fields, { required: ["it's $HOME"] }), { name: 'mine' }),
      'my config.json': JSON.stringify(config),
    });
    const flags = ['--host', 'openai-strict', '--config', 'my config.json'];
    const { report: found } = await firstcallJson(['check', ...flags], { cwd });
    const { stdout } = await firstcall(['check', '--format', 'csv', ...flags], { cwd });
    const rows = csvRecords(stdout).filter(({ replay }) => replay);
    expect(rows.map(({ rule }) => rule)).toEqual(
      expect.arrayContaining(['required-with-default', 'host-call-fails', 'unexpected-verdict']),
    );
    for (const { replay, call } of rows) {
      const replayed = JSON.parse(
        execFileSync('sh', ['-c', `${replay} --format json || true`], { cwd, encoding: 'utf8' }),
      );
      const { arguments: args, predicted } = found.targets[0].calls.find(({ id }) => id === call);
      expect(replayed, replay).toMatchObject({ arguments: args, verdict: predicted.verdict });
    }
  },
);
