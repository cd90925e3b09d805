import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { check, diff, loadTargets, planFixes, renderReport } from '../../src/index.js';
import { asTarget } from '../../src/sources/given.js';
import { actorWith, CASES } from '../cases/actors.js';
import { firstcall } from '../support/cli.js';
import { actorFiles, CORPUS, folderWith, inputSchema } from '../support/fixtures.js';
import { anySchema } from '../support/generators.js';

const folderOf = (schemas, more = {}) =>
  folderWith(Object.assign(more, ...schemas.map((schema, at) => actorFiles(`actor-${at}`, schema))));

test("the bundle, in which Apify's packages are trimmed, reports what the source does", async () => {
  const secret = inputSchema(
    { key: { isSecret: true }, map: { type: 'object', isSecret: true } },
    { required: ['key'] },
  );
  const paths = [folderOf([secret, ...(await fc.sample(anySchema, { numRuns: 150 }))]), CORPUS];
  const { stdout } = await firstcall(['check', ...paths, '--format', 'json']);
  expect(stdout.split('\n')).toEqual((await renderReport(await check(await loadTargets(paths)), 'json')).split('\n'));
});

test('a portfolio that is shared with the pool gets the report of one thread', async () => {
  const config = { owner: 'acme', rules: { 'hidden-constraint': 'error' } };
  const schemas = Array.from({ length: 520 }, (_, at) => inputSchema({ top: { type: 'integer', maximum: 11 + at } }));
  const withCode = actorWith('actor-47-code', CASES['one-of']);
  const folder = folderOf(schemas, { ...withCode, 'broken/INPUT_SCHEMA.json': '{', 'config.json': config });
  const paths = [folder, join(folder, 'missing')];
  const targets = await loadTargets(paths, config);
  // A probe of one's own keeps the work on this thread.
  const alone = await check(targets, { config, probes: [{ name: 'none', calls: () => [] }] });
  expect(alone.targets.findIndex(({ code }) => code?.checked)).toBeGreaterThan(400);
  expect(await renderReport(await check(targets, { config }), 'json')).toBe(await renderReport(alone, 'json'));
  const { code, stdout } = await firstcall([
    'check',
    ...paths,
    '--config',
    join(folder, 'config.json'),
    '--format',
    'json',
  ]);
  expect([code, stdout === (await renderReport(alone, 'json'))]).toEqual([1, true]);
});

test('so do its changes and its repairs', async () => {
  const portfolio = (more) =>
    Array.from({ length: 415 }, (_, at) => ({
      name: `acme/actor-${at}`,
      description: '',
      schema: inputSchema(at < 400 ? {} : { top: { type: 'integer', maximum: at + more } }),
    }));
  const [old, now] = [portfolio(1), portfolio(0)];
  const shared = await diff(old, now);
  expect(shared.summary.byRule['breaking-change']).toBe(15);
  expect(shared).toEqual(await diff(old, now, { probes: [{ name: 'none', calls: () => [] }] }));

  const targets = now.map(asTarget);
  const plans = await Array.fromAsync(planFixes(targets));
  expect(plans.filter(({ repairs }) => repairs.length > 0)).toHaveLength(15);
  expect(plans).toEqual(await Array.fromAsync(planFixes(targets, { subjects: async () => undefined })));
});
