import { expect, test } from 'vitest';
import { check } from '../../src/index.js';
import { LIMITS } from '../../src/system/limits.js';

const objectOf = (count) => ({
  type: 'object',
  properties: Object.fromEntries(Array.from({ length: count }, (_, at) => [`key${at}`, { type: 'string' }])),
});

test.each([
  ['as many fields as the limit allows', objectOf(LIMITS.fields)],
  ['an object of 3,000 keys', { type: 'object', properties: { wide: objectOf(3000) } }],
])('a tool with %s is judged', async (_, inputSchema) => {
  const { summary } = await check([{ kind: 'tool', name: 'wide', tool: { name: 'wide', inputSchema }, problems: [] }]);
  expect(summary).toMatchObject({ targets: 1, errors: 0, undetermined: 0 });
});
