import { createRequire } from 'node:module';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { portfolio } from '../../bench/portfolio.js';
import { check } from '../../src/index.js';
import { unpack } from '../../src/report/html/client/unpack.js';
import { describeTarget } from '../../src/report/html/describe-target.js';
import { fromStored, toStored } from '../../src/report/html/target/stored.js';
import { csvRecords, examplesReport, FORMAT_NAMES, observedReport, render } from './support.js';

test.each(['table', 'json', 'html', 'calls.csv', 'sarif', 'junit', 'markdown'])(
  '%s gives the evidence of observed calls, beside the prediction',
  async (name) => {
    const text = await render(await observedReport(), name);
    const facts = ['accountant', 'run7Qx', 'Finished with one page', 'first-row', 'last-row', 'result-item', '0.002'];
    for (const fact of [...facts, 'the last words', 'runUncited']) expect(text).toContain(fact);
    expect(text).toMatch(/exit.?code\D{0,12}91|runUncited,91/i);
    expect(text).toMatch(/predicted.{0,400}accepted/is);
  },
);

test('a finding in the CSV carries the evidence of its call', async () => {
  const rows = csvRecords(await render(await observedReport(), 'csv'));
  expect(rows.find(({ rule }) => rule === 'silent-subject').evidence).toContain(
    'outcome: succeeded, exit code 0, 7 rows, run run7Qx (predicted: accepted)',
  );
});

test.each([
  ['warning', 'works'],
  ['error', 'misleads'],
])('a success that is cited by a finding of severity %s is called "%s"', async (severity, label) => {
  const report = await observedReport();
  const [{ calls, findings }] = report.targets;
  calls.find(({ id }) => id === 'minimal').observed = { outcome: 'succeeded' };
  Object.assign(findings[0], { severity, call: 'minimal' });
  expect(await render(report, 'table')).toMatch(new RegExp(`needs input +${label} `));
});

describe('agent hosts', async () => {
  const tool = { name: 'tag', inputSchema: { type: 'object', properties: { tags: { type: 'array' } } } };
  const report = await check([{ kind: 'tool', name: 'tag', tool, problems: [] }], {
    config: { hosts: ['codex', 'vscode'] },
  });
  const { tokens } = report.targets[0].hosts[0];

  test.each([
    ['table', /vscode +passes 0, hides part of 0, rejects 1/, `about ${tokens} tokens, estimated`],
    ['html', /vscode rejects/, `about ${tokens} tokens, estimated`],
    ['fields.csv', /vscode: rejects/, `about ${tokens} tokens, estimated`],
    ['junit', /vscode: rejects/, `about ${tokens} tokens, estimated`],
    ['sarif', /"host":"vscode","verdict":"rejects"/, `"estimatedTokens":${tokens}`],
    ['markdown', /`vscode` \|\n.*\n.*\*\*rejects\*\* \|\n/, `~${tokens}`],
  ])("%s gives each host's verdict and cost", async (name, verdict, cost) => {
    const text = await render(report, name);
    expect(text).toMatch(verdict);
    expect(text).toContain(cost);
  });

  test('a finding in the CSV names its host', async () => {
    expect(csvRecords(await render(report, 'csv'))).toContainEqual(
      expect.objectContaining({ rule: 'host-rejects', host: 'vscode' }),
    );
  });
});

test.each(['table', 'json', 'html', 'csv', 'sarif', 'junit', 'markdown'])(
  '%s lists what is fixed since the baseline',
  async (name) => {
    const baseline = await examplesReport();
    baseline.targets[0].findings.push({ rule: 'dotted-field', severity: 'error', message: 'Gone.', advice: 'None.' });
    const text = await render(await examplesReport({ baseline }), name);
    expect(text).toMatch(/fixed.{0,200}dotted-field|dotted-field.{0,200}fixed/is);
  },
);

describe('how far the check went', async () => {
  const report = await examplesReport();
  const [checked, unchecked, shortened] = report.targets;
  Object.assign(checked, { code: { checked: true }, depth: 'dry-run' });
  Object.assign(unchecked, { code: { checked: false, reason: 'it is written in Cobol' } });
  Object.assign(shortened, { callsLeftOut: 4321 });
  report.modelledServer = '9.8.7';

  test.each(['table', 'json', 'html', 'csv', 'fields.csv', 'sarif', 'junit', 'markdown', 'github'])(
    '%s says whose code was not checked and why, that a plan was shortened, and which server was modelled',
    async (name) => {
      const text = await render(report, name);
      for (const fact of ['it is written in Cobol', '4321', '9.8.7']) expect(text).toContain(fact);
    },
  );
});

test.each(['table', 'html', 'sarif', 'markdown', 'github'])('%s leads with the same answer', async (name) => {
  expect(await render(await examplesReport(), name)).toContain("2 of 4 Actors fail an agent's first call");
});

test.each(['table', 'html', 'markdown'])('%s has no daily test for tools that are no Actors', async (name) => {
  const tool = (name) => ({ kind: 'tool', name, tool: { name, inputSchema: { type: 'array' } }, problems: [] });
  const text = await render(await check([tool('a'), tool('b')]), name);
  expect(text).toContain("2 of 2 tools fail an agent's first call");
  expect(text).not.toContain('Daily test');
});

test.each(['table', 'sarif', 'markdown', 'html'])('%s gives the note that every Actor gets once', async (name) => {
  const report = await examplesReport();
  expect(report.summary.byRule['value-rewritten']).toBeGreaterThan(1);
  const text = await render(report, name);
  expect([text.match(/no schema can change it/g).length, text.includes('The server coerces')]).toEqual([1, false]);
});

test.each(FORMAT_NAMES)('%s is the same from run to run', async (name) => {
  expect(await render(await examplesReport(), name)).toBe(await render(await examplesReport(), name));
});

describe('1,000 Actors with every host', () => {
  // The bundle is several times faster than the sources are under the test runner.
  const bundled = createRequire(import.meta.url)(join(process.env.FIRSTCALL_TEST_BUILD, 'index.js'));
  let checking;
  const large = () => {
    checking ??= bundled.check(portfolio(1000), { config: { hosts: ['all'] } });
    return checking;
  };

  test('make a page of under 10 MB that leaves none out', async () => {
    const html = await bundled.renderReport(await large(), 'html');
    expect(Buffer.byteLength(html)).toBeLessThan(10e6);
    const packed = await Promise.all(Array.from(html.matchAll(/id="pack-\d+">([^<]*)/g), ([, text]) => unpack(text)));
    const drawn = html.slice(html.indexOf('<body>')).match(/<section data-part="views">/g);
    expect(drawn.length + packed.flat().length).toBe(1000);
  });

  test('are stored in the page without a loss', async () => {
    for (const target of (await large()).targets.slice(0, 20)) {
      const data = describeTarget(target, {});
      expect(JSON.stringify(fromStored(toStored(data)))).toBe(JSON.stringify(data));
    }
  });

  test('make Markdown that fits a comment on GitHub, and says what it leaves out', async () => {
    const markdown = await render(await large(), 'markdown');
    expect(markdown.length).toBeLessThan(65_536);
    expect(markdown).toContain('And 970 more');
  });
});
