import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadBaseline, loadReport } from '../../src/config/saved-report.js';
import { actorFromSchema, check, loadTargets } from '../../src/index.js';
import { FILES } from '../../src/report/index.js';
import { folderWith, inputSchema } from '../support/fixtures.js';
import { examplesReport, render } from './support.js';

const saved = async (report, format) => join(folderWith({ 'b.json': await render(report, format) }), 'b.json');

test('a baseline is a small part of a report, and knows the same findings', async () => {
  const invalid = actorFromSchema(inputSchema({ a: { type: 'colour' }, b: { editor: 'pencil' } }), {
    name: 'user/bad',
  });
  const targets = [...(await loadTargets(['examples'])), invalid];
  const config = { hosts: ['all'] };
  const report = await check(targets, { config });
  const [small, whole] = [await saved(report, 'baseline'), await saved(report, 'json')];
  expect(readFileSync(small).length * 20).toBeLessThan(readFileSync(whole).length);
  const { errors, warnings, notes } = report.summary;
  expect((await check(targets, { config, baseline: loadBaseline(small) })).summary.baseline).toEqual({
    error: 0,
    warning: 0,
    note: 0,
    known: errors + warnings + notes,
    fixed: 0,
  });
});

test('a finding of a baseline that is fixed has words again', async () => {
  const actor = (required) =>
    actorFromSchema(inputSchema({ days: { type: 'integer', default: 3 } }, { required }), { name: 'user/a' });
  const baseline = loadBaseline(await saved(await check([actor(['days'])]), 'baseline'));
  expect((await check([actor([])], { baseline })).targets[0].fixed).toMatchObject([
    { rule: 'required-with-default', message: '"days": A field is listed as optional, and refused when omitted.' },
  ]);
});

test('a baseline is refused where a whole report is needed', async () => {
  const file = await saved(await examplesReport(), 'baseline');
  expect(() => loadReport(file)).toThrow('a baseline holds no listings');
});

const RELEASED = 'test/released/report.json';

test('a report of version 0.1.0 opens whole, serves as a baseline, and is known as ours', async () => {
  expect(loadReport(RELEASED)).toEqual(JSON.parse(readFileSync(RELEASED, 'utf8')));
  const { targets } = await check(await loadTargets(['examples/vehicle-lookup']), { baseline: loadBaseline(RELEASED) });
  const errors = targets[0].findings.filter(({ rule }) => rule === 'required-with-default');
  expect(errors.map(({ baseline }) => baseline)).toEqual(['known', 'known', 'known']);
  expect(readFileSync(RELEASED, 'utf8')).toMatch(FILES['report.json'].start);
});

test('a secret that version 0.1.0 quoted is not shown when its finding is fixed', async () => {
  expect(readFileSync(RELEASED, 'utf8')).toContain('has the default \\"q7Lm2Xc9Vb4Nz8Rt\\"');
  const actor = actorFromSchema(inputSchema({ apiKey: {} }), { name: 'user/keyed' });
  const report = await check([actor], { baseline: loadBaseline(RELEASED) });
  expect(report.summary.baseline.fixed).toBeGreaterThan(0);
  expect(JSON.stringify(report)).not.toContain('q7Lm2Xc9Vb4Nz8Rt');
});
