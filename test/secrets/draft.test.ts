import { expect, test } from 'vitest';
import { examineTarget } from '../../src/check.js';
import { draftPolicy } from '../../src/guard/draft.js';
import { actorFromSchema, createGuard } from '../../src/index.js';
import { inputSchema } from '../support/fixtures.js';

test('a draft leaves a required default that holds a secret to the Actor', async () => {
  const proxyUrl = { type: 'string', default: 'http://bob:Gr33nTeaPot9@proxy.example:8000' };
  const schema = inputSchema({ query: { type: 'string' }, proxyUrl }, { required: ['query', 'proxyUrl'] });
  const actor = actorFromSchema(schema, { name: 'user/jobs' });
  const { policy } = draftPolicy(examineTarget(actor), actor.name);
  expect(policy.tools[0].allowDefault).toEqual(['proxyUrl']);
  expect(JSON.stringify(policy)).not.toContain('Gr33n');
  const { tools } = await createGuard(policy, { run: () => ({ status: 'SUCCEEDED' }), actors: [actor] });
  expect(tools[0].inputSchema.required).toEqual(['query']);
});
