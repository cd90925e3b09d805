import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { showTool } from '../../src/report/show.ts';
import { anySchema } from '../support/generators.ts';
import { anyBrokenSchema, anyJsonSchema } from './generators.ts';
import { asTarget, checked } from './support.ts';

const asTool = (inputSchema) => asTarget({ name: 'find', inputSchema });

test.each([
  ['Actors', anySchema.map((schema) => ({ name: 'user/actor', description: '', schema }))],
  ['valid schemas', anyJsonSchema.map(asTool)],
  ['malformed schemas', anyBrokenSchema.map(asTool)],
])('choosing hosts only adds to the report of %s, and each view can be shown', async (_what, targets) => {
  const property = fc.property(targets, async (target) => {
    const before = JSON.stringify(target);
    const [plain, hosted] = [await checked(target, []), await checked(target)];
    expect(JSON.stringify(target)).toBe(before);
    expect(hosted.findings.filter(({ host }) => !host)).toEqual(plain.findings);
    expect(hosted.hosts?.filter(({ tool }) => !tool).map(({ host }) => host)).toEqual(plain.rejectedBy);
    for (const view of hosted.hosts ?? []) expect(showTool(hosted, view, {})).not.toContain('[object Object]');
  });
  await fc.assert(property, { numRuns: 80, endOnFailure: true });
});

test('a schema that refers to itself ends', async () => {
  const self = { $ref: '#' };
  const kinds = [self, { allOf: [self] }, { type: 'array', items: self }];
  const properties = Object.fromEntries(Array.from({ length: 60 }, (_, n) => [`field${n}`, kinds[n % 3]]));
  const { hosts } = await checked(asTool({ type: 'object', properties }));
  expect(hosts).toHaveLength(7);
});
