import { expect, test } from 'vitest';
import { z } from 'zod';
import { firstcall } from '../support/cli.js';
import { actorFiles, folderWith, inputSchema } from '../support/fixtures.js';
import { examplesReport, HOSTILE, observedReport, render, reportFullOf } from './support.js';

// The part of SARIF 2.1.0 that firstcall uses, with all that GitHub requires.
// As in the standard, an object may hold no other key.
const { strictObject: only } = z;
const message = only({ text: z.string().min(1) });
const level = z.enum(['error', 'warning', 'note']);
const properties = z.record(z.string(), z.unknown());
const locations = z.array(
  only({
    physicalLocation: only({
      artifactLocation: only({ uri: z.string().regex(/^([\w.~!*'()/-]|%[\dA-F]{2})+$/) }),
      region: only({
        startLine: z.int().min(1),
        startColumn: z.int().min(1),
        endLine: z.int().min(1),
        endColumn: z.int().min(2),
      }),
    }),
    logicalLocations: z.array(only({ fullyQualifiedName: z.string() })),
  }),
);
const result = only({
  ruleId: z.string(),
  level,
  message,
  locations: locations.min(1),
  partialFingerprints: only({ primaryLocationLineHash: z.string(), 'firstcall/v1': z.string() }),
  baselineState: z.enum(['new', 'unchanged']).optional(),
  properties,
});
const description = only({ text: z.string().min(1).max(1024) });
const help = message.extend({ markdown: z.string().optional() });
const rule = only({
  id: z.string(),
  name: z.string(),
  shortDescription: description,
  fullDescription: description,
  help,
});
const run = only({
  tool: only({ driver: only({ name: z.string(), version: z.string(), rules: z.array(rule) }) }),
  results: z.array(result).max(5000),
  invocations: z.array(
    only({
      executionSuccessful: z.boolean(),
      toolExecutionNotifications: z.array(only({ level, message })),
    }),
  ),
  columnKind: z.literal('utf16CodeUnits'),
  properties,
});
const runOf = (text) =>
  only({ $schema: z.url(), version: z.literal('2.1.0'), runs: z.tuple([run]) }).parse(JSON.parse(text)).runs[0];

const fingerprints = ({ results }) =>
  results.map(({ partialFingerprints }) => partialFingerprints.primaryLocationLineHash);

test.each([
  ['the examples', () => examplesReport({ config: { hosts: ['all'] } })],
  ['a baseline', async () => examplesReport({ baseline: await examplesReport(), config: { hosts: ['all'] } })],
  ['observed calls', observedReport],
  ['hostile text', () => reportFullOf(Object.values(HOSTILE).join(' '))],
])('the log of %s is valid, describes its rules and tells its results apart', async (_, make) => {
  const log = runOf(await render(await make(), 'sarif'));
  expect(new Set(log.tool.driver.rules.map(({ id }) => id))).toEqual(new Set(log.results.map(({ ruleId }) => ruleId)));
  expect(new Set(fingerprints(log)).size).toBe(log.results.length);
});

test('a result points at its field, and keeps its fingerprint when lines move and the value changes', async () => {
  const logOf = async (fields) => {
    const cwd = folderWith(actorFiles('my actor', inputSchema(fields), { name: 'mine' }));
    return runOf((await firstcall(['check', '--format', 'sarif'], { cwd })).stdout);
  };
  const before = await logOf({ query: { default: 'boots' } });
  const after = await logOf({ added: { type: 'boolean' }, query: { default: 'shoes' } });
  const artifactLocation = { uri: 'my%20actor/.actor/input_schema.json' };
  const endColumn = '      "default": "boots"'.length + 1;
  expect([before, after].map(({ results }) => results[0].locations[0].physicalLocation)).toEqual([
    { artifactLocation, region: { startLine: 11, startColumn: 7, endLine: 11, endColumn } },
    { artifactLocation, region: { startLine: 16, startColumn: 7, endLine: 16, endColumn } },
  ]);
  expect(fingerprints(after)[0]).toBe(fingerprints(before)[0]);
});

test('past 5,000 results the least severe are left out, and the log says so', async () => {
  const report = await examplesReport();
  const findings = (severity, length) =>
    Array.from({ length }, (_, at) => ({ rule: 'lost-text', severity, field: `f${at}`, message: 'M.', advice: 'A.' }));
  const [first, second] = report.targets;
  report.targets = [
    { ...first, findings: findings('note', 5000) },
    { ...second, findings: findings('warning', 7) },
  ];
  const { results, invocations } = runOf(await render(report, 'sarif'));
  expect([results.length, results.findIndex(({ level }) => level === 'note')]).toEqual([5000, 7]);
  expect(invocations[0].toolExecutionNotifications[0].message.text).toContain('7 least severe');
});

test('a target that could not be judged is a notification, and no result', async () => {
  const { invocations, results } = runOf(await render(await reportFullOf('no reason'), 'sarif'));
  expect(invocations[0].toolExecutionNotifications[0].message.text).toBe('Could not tell for unreadable: no reason');
  expect(results.map(({ properties }) => properties.target)).not.toContain('unreadable');
});
