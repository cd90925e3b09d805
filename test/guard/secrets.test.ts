import { expect, test } from 'vitest';
import { actorFromSchema } from '../../src/index.js';
import { inputSchema } from '../support/fixtures.js';
import { errorIn, fakeGuard } from './support.js';

const fields = {
  cookies: { type: 'array', isSecret: true },
  key: { isSecret: true },
  password: {},
  apiKey: { default: 'sk-default' },
  token: {},
};
const actor = actorFromSchema(inputSchema(fields), { name: 'user/jobs' });
const cookie = { name: 'session', value: 'abcdef123456', domain: 'jobs.example.com', sameSite: 'None' };
const pin = { cookies: [cookie], key: `hunter2${'x'.repeat(80)}`, password: 'letmein' };
const coin = '0xdAC17F958D2ee523a2206206994597C13D831ec7';

async function callEnding(ending, expect = {}) {
  const { call } = await fakeGuard(ending, { ask: { token: {} }, pin, expect, select: undefined }, actor);
  return call({ token: coin });
}

test("ordinary data passes unchanged, although a cookie's name and domain are in it", async () => {
  const records = [{ url: 'https://jobs.example.com/1', title: 'Therapy session lead', benefits: 'None', coin }];
  const { structuredContent } = await callEnding({ records });
  expect(structuredContent).toMatchObject({ requested: { token: coin }, records, notes: [expect.any(String)] });
});

test('a record that had to be changed is owned up to', async () => {
  const { structuredContent } = await callEnding({ records: [{ debug: `sent ${cookie.value}` }] });
  expect(structuredContent.records).toEqual([{ debug: 'sent [secret]' }]);
  expect(structuredContent.notes.at(-1)).toContain('A secret was replaced');
});

test('an error holds no secret, be it short, a default or too long to be quoted whole', async () => {
  const failed = await callEnding({ status: 'FAILED', statusMessage: 'Tried letmein and sk-default' });
  expect(errorIn(failed).message).toContain('Tried [secret] and [secret]');
  const mismatched = await callEnding({ records: [{ kind: `bad key ${pin.key}` }] }, { kind: 'job' });
  expect(errorIn(mismatched).message).toContain('"bad key [secret]"');
});
