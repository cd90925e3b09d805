import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { actorFromSchema, check } from '../../src/index.js';
import { firstcall } from '../support/cli.js';
import { actorFiles, folderWith, inputSchema } from '../support/fixtures.js';
import { FORMAT_NAMES, render } from './support.js';

const MARK = 'hunter2';
const schema = inputSchema(
  {
    access: { isSecret: true, maxLength: 200, pattern: '^hun' },
    apiKey: {},
    limit: { type: 'integer', default: 5, maximum: 9 },
  },
  { required: ['access', 'limit'] },
);

const configWith = (secret) => ({
  hosts: ['all'],
  targets: {
    vault: {
      samples: { access: secret, apiKey: `${secret}-2` },
      calls: [
        { name: 'wrong', arguments: { access: `${secret}-3`, limit: 99 }, expect: 'accepted' },
        { name: 'nested', arguments: { limit: 1, extra: { password: `${secret}-4` } }, expect: 'accepted' },
      ],
    },
  },
});

test.each([
  ['plain', `${MARK}-value`],
  ['too long to be quoted whole', `${MARK}${'0123456789'.repeat(30)}`],
  ['changed by escaping', `${MARK}"<&>\\\n検`],
  ['refused by its field', `x${MARK}`],
])('a supplied secret that is %s appears in no format', async (_, secret) => {
  const actor = actorFromSchema(schema, { name: 'user/vault' });
  const report = await check([actor], { config: configWith(secret) });
  expect(await render(report, 'calls.csv')).toContain('[secret]');
  for (const name of FORMAT_NAMES) expect(await render(report, name), name).not.toContain(MARK);
});

test('a supplied secret reaches neither the terminal nor the files of --out', async () => {
  const cwd = folderWith({ ...actorFiles('vault', schema), 'firstcall.config.json': configWith(`${MARK}-value`) });
  const { stdout, stderr } = await firstcall(['check', '--verbose', '--out', 'out'], { cwd });
  const files = readdirSync(join(cwd, 'out')).map((name) => readFileSync(join(cwd, 'out', name), 'utf8'));
  expect(stdout).toContain('unexpected-verdict');
  expect(files).toHaveLength(5);
  expect([stdout, stderr, ...files].join()).not.toContain(MARK);
});

test("a secret field's own default stays only in the JSON, whose listing is exact", async () => {
  const fields = { apiKey: { default: `${MARK}${'x'.repeat(90)}` }, token: { isSecret: true, prefill: `${MARK}-y` } };
  const actor = actorFromSchema(inputSchema(fields, { required: ['apiKey'] }), { name: 'user/vault' });
  const report = await check([actor], { config: { hosts: ['all'] } });
  for (const name of FORMAT_NAMES) expect((await render(report, name)).includes(MARK), name).toBe(name === 'json');
});

test('a password in a URL and a credential in a header are hidden in any field, and by show and call', async () => {
  const fields = {
    proxy: {
      type: 'object',
      editor: 'proxy',
      default: { useApifyProxy: false, proxyUrls: [`http://bob:${MARK}a@127.0.0.1:8000`] },
    },
    headers: { type: 'object', prefill: { Accept: 'text/html', Authorization: `Bearer ${MARK}${'b'.repeat(90)}` } },
    pairs: { type: 'array', editor: 'keyValue', prefill: [{ key: 'X-Api-Key', value: `${MARK}c` }] },
    access: { isSecret: true, prefill: `${MARK}d` },
  };
  const report = await check([actorFromSchema(inputSchema(fields), { name: 'user/vault' })], {
    config: { hosts: ['all'] },
  });
  for (const name of FORMAT_NAMES) expect((await render(report, name)).includes(MARK), name).toBe(name === 'json');
  const cwd = folderWith(actorFiles('vault', inputSchema(fields)));
  for (const args of [['show'], ['show', '--host', 'n8n'], ['call', '--id', 'prefill'], ['call', '--args', '{}']]) {
    const { stdout } = await firstcall([...args, 'vault'], { cwd });
    expect([args, stdout.includes('[secret]'), stdout.includes(MARK)]).toEqual([args, true, false]);
  }
});

test("a pair's other secrets are hidden beside its value", async () => {
  const login = { name: 'token', value: `${MARK}-a`, password: `${MARK}-b` };
  const config = { targets: { vault: { calls: [{ name: 'login', arguments: { login }, expect: 'accepted' }] } } };
  const report = await check([actorFromSchema(schema, { name: 'user/vault' })], { config });
  expect(JSON.stringify(report)).toContain('"login"');
  expect(JSON.stringify(report)).not.toContain(MARK);
});
