import * as fc from 'fast-check';
import stringWidth from 'string-width';
import { describe, expect, test } from 'vitest';
import { portfolio } from '../../bench/portfolio.js';
import { collectReport } from '../../src/check.js';
import { actorFromSchema, check } from '../../src/index.js';
import { assertPasses } from '../../src/report/render.js';
import { digestOf } from '../../src/report/target-status.js';
import { RULE_IDS } from '../../src/rules/index.js';
import { drawBoxedTable } from '../../src/text/boxed-table.js';
import { inputSchema } from '../support/fixtures.js';
import { examplesReport, OBSERVED, render, stated } from './support.js';

const terminal = (report, options = {}) => render(report, 'table', { verbose: false, width: 80, ...options });
const hundred = await check(portfolio(100));
const [clean] = (await check([actorFromSchema(inputSchema({}), { name: 'user/clean' })])).targets;
const finding = (rule, more = {}) => ({ rule, severity: 'error', message: 'Wrong.', advice: 'Mend it.', ...more });

test.each([
  ["an error in an agent's call", 'fails', finding('listed-call-fails', { call: 'minimal' })],
  ['a tool that never reaches the agent', 'fails', finding('host-rejects')],
  ['a change that breaks an earlier call', 'fails', finding('breaking-change')],
  ["an error in the form's input alone", 'error', finding('prefill-fails', { call: 'prefill' })],
  ['an exposed secret', 'error', finding('secret-exposed')],
  ['a warning', 'warning', finding('listed-call-fails', { call: 'minimal', severity: 'warning' })],
])('%s gives the status "%s"', (_, status, only) => {
  expect(digestOf({ ...clean, findings: [only] }).status).toBe(status);
});

test('a hundred Actors fit in 150 lines of 80 columns, whatever they get wrong', async () => {
  const fault = fc.record({
    rule: fc.constantFrom(...RULE_IDS.slice(0, 20)),
    severity: fc.constantFrom('error', 'warning', 'note'),
    words: fc.integer({ min: 1, max: 40 }),
  });
  const faults = fc.array(fc.array(fault, { maxLength: 4 }), { minLength: 100, maxLength: 100 });
  await fc.assert(
    fc.property(faults, async (byTarget) => {
      const targets = hundred.targets.map((target, at) => ({
        ...target,
        code: { checked: at % 2 === 0, reason: `reason ${at % 12}` },
        calls: target.calls.map((call) => ({ ...call, observed: OBSERVED })),
        findings: byTarget[at].map(({ rule, severity, words }) =>
          finding(rule, { severity, call: 'minimal', message: 'word '.repeat(words), advice: 'mend '.repeat(words) }),
        ),
      }));
      const lines = (await terminal(await collectReport(targets))).trimEnd().split('\n');
      expect(lines.length).toBeLessThanOrEqual(150);
      expect(lines.filter((line) => stringWidth(line) > 80)).toEqual([]);
    }),
    { numRuns: 8 },
  );
});

test('a repeated rule gets a few examples, and --rule, --verbose and a single Actor give the rest', async () => {
  const all = hundred.targets.flatMap(({ findings }) => findings.filter(({ rule }) => rule === 'hidden-constraint'));
  const count = async (report, options) =>
    (await terminal(report, { ...options, width: 500 })).split('neither the listing').length - 1;
  expect(await count(hundred)).toBeLessThanOrEqual(3);
  expect(await count(hundred, { rules: ['hidden-constraint'] })).toBe(all.length);
  expect(await count(hundred, { verbose: true })).toBe(all.length);
  expect(await count(await collectReport([{ ...clean, findings: all }]))).toBe(all.length);
});

test('clean Actors are counted, and not named', async () => {
  const targets = (await examplesReport()).targets.map((target) => ({ ...target, code: { checked: true } }));
  const text = await terminal(await collectReport(targets));
  expect(text).toContain('1 is clean');
  expect(text).not.toContain('city-weather');
});

test('long names and namesakes can be told apart', async () => {
  const long = 'user/a-very-long-name-that-is-the-same-at-its-start';
  const failing = (name, path) => ({ ...clean, name, path, findings: [finding('invalid-schema')] });
  const report = await collectReport([
    failing(`${long}-one`, 'a'),
    failing(`${long}-two`, 'b'),
    failing('user/twin', 'actors/left/.actor/input_schema.json'),
    failing('user/twin', 'actors/right/.actor/input_schema.json'),
  ]);
  const table = (await terminal(report)).split('\n\n')[1];
  for (const part of ['-one', '-two', 'twin (left)', 'twin (right)']) expect(table).toContain(part);
});

test('each reason for unchecked code is given once, unless all is asked for', async () => {
  const targets = hundred.targets.slice(0, 10).map((target, at) => {
    const code = { checked: false, reason: `it needs package ${at}`, doubt: { code: 'same-cause' } };
    return { ...target, code: at < 7 ? code : { checked: true } };
  });
  const report = await collectReport(targets);
  const text = await terminal(report, { width: 200 });
  expect(text).toMatch(/Code checked in 3 of 10 Actors\. Not checked:\n {2}\S+ and 6 like it: it needs package \d\n\n/);
  expect((await terminal(report, { verbose: true, width: 200 })).match(/it needs package/g)).toHaveLength(7);
});

test("a live tool's finding has the command that sends its call again", async () => {
  const tool = { name: 'find', description: 'Finds a note.', inputSchema: { type: 'object' } };
  const [target] = (await check([{ kind: 'tool', name: 'find', tool, problems: [] }])).targets;
  const live = {
    ...target,
    replay: ['--', 'node', 'my server.js'],
    findings: [finding('tool-crashes', { call: 'empty' })],
  };
  expect(await terminal(await collectReport([live]))).toContain(
    "firstcall call find --args '{}' -- node 'my server.js'",
  );
});

test('tools that were not called are not passed off as tried', async () => {
  const tool = (name) => ({ name, description: 'Finds a note.', inputSchema: { type: 'object' } });
  const report = await check(['a', 'b'].map((name) => ({ kind: 'tool', name, tool: tool(name), problems: [] })));
  expect(await terminal(report)).toContain('No tool was called');
  report.targets[0].calls[0].observed = OBSERVED;
  expect(await terminal(report)).toContain('Called 1 of 2 tools');
});

test.each([
  ['vehicle-lookup', 'firstcall fix examples/vehicle-lookup --subjects ask'],
  ['salary-search', 'firstcall explain silent-subject'],
])('the report of %s alone ends with `%s`', async (name, command) => {
  const target = (await examplesReport()).targets.find((candidate) => candidate.name === `user/${name}`);
  target.findings.sort((a, b) => Number(b.rule === 'silent-subject') - Number(a.rule === 'silent-subject'));
  expect((await terminal(await collectReport([target]))).trimEnd().split('\n').at(-1).trim()).toBe(command);
});

test('a comparison leads with what the change breaks, and not with faults that were there before', async () => {
  const known = { ...clean, findings: [finding('invalid-schema', { baseline: 'known' })] };
  const findings = ['breaking-change', 'breaking-change', 'tool-crashes'].map((rule) =>
    finding(rule, { baseline: 'new' }),
  );
  const answer = async (...targets) => await terminal(await collectReport(targets, true), { isDiff: true });
  expect(await answer(known, clean)).toMatch(/^No breaking change and no new error in 2 Actors\./);
  expect(await answer(known, { ...clean, findings })).toMatch(
    /^2 breaking changes and 1 new error in 1 of 2 Actors\..*Against the old version: 3 new, 1 known/s,
  );
});

test('a boxed table of many rows is drawn as one', () => {
  const rows = Array.from({ length: 45 }, (_, at) => [`row ${at}`, '検索 '.repeat(at)]);
  const lines = drawBoxedTable({ head: ['A', 'B'], rows, widths: [8, 20] })
    .trimEnd()
    .split('\n');
  expect(new Set(lines.map((line) => stringWidth(line))).size).toBe(1);
  expect(lines.map((line) => line[0]).join('')).toMatch(/^┌(│+├){45}│+└$/);
});

describe('assertPasses', () => {
  test("throws the terminal's text where the command would fail", async () => {
    const report = await examplesReport();
    expect(() => assertPasses(report)).toThrow(/^2 of 4 Actors fail an agent's first call.*required-with-default/s);
    expect(() => assertPasses(report, { failOn: 'never' })).not.toThrow();
  });

  test('throws where something was not checked', async () => {
    const report = await check([{ kind: 'unreadable', name: 'torn', doubt: stated('it is torn'), problems: [] }]);
    expect(() => assertPasses(report)).toThrow('torn: it is torn');
  });
});

test('GitHub annotations stand on their lines, the worst first', async () => {
  const lines = (await render(await examplesReport(), 'github', { verbose: false })).trimEnd().split('\n');
  expect(lines.map((line) => /^::(\w+)/.exec(line)[1]).join(' ')).toMatch(/^notice (error )+(warning )+notice$/);
  expect(lines[1]).toMatch(
    /^::error file=examples\/vehicle-lookup\/\.actor\/input_schema\.json,line=\d+,col=\d+,title=firstcall required-with-default::user\/vehicle-lookup: .*%0AFix: /,
  );
});
