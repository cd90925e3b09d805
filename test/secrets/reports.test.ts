import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { actorFromSchema, check, loadTargets } from '../../src/index.js';
import { hideSecrets } from '../../src/secrets/report.js';
import { FORMAT_NAMES, render } from '../report/support.js';
import { firstcall } from '../support/cli.js';
import { actorFiles, folderWith, inputSchema } from '../support/fixtures.js';
import { randomText } from './support.js';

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

const PLANTED = {
  apiKey: { default: `${MARK}${'x'.repeat(90)}`, maxLength: 9 },
  openaiKey: { title: 'OpenAI API key', prefill: `${MARK}a` },
  apiKeys: { type: 'array', editor: 'stringList', default: [`${MARK}b`] },
  sessionCookie: { prefill: `lang=en; li_at=${MARK}c` },
  notify: { default: `https://hooks.slack.com/services/T024BE7LD/B01C2Q9XK/${MARK}d` },
  url: { prefill: `https://example.com/?api_key=${MARK}e` },
  proxy: { type: 'object', editor: 'proxy', default: { proxyUrls: [`http://bob:${MARK}f@127.0.0.1:8000`] } },
  headers: { type: 'object', prefill: { Accept: 'text/html', Authorization: `Bearer ${MARK}${'g'.repeat(90)}` } },
  pairs: { type: 'array', editor: 'keyValue', prefill: [{ key: 'X-Api-Key', value: `${MARK}h` }] },
  access: { isSecret: true, prefill: `${MARK}i` },
  // The server cuts this description short in the middle of the key.
  note: { description: `${'word '.repeat(97)}ghp_${MARK}${randomText('note')}` },
};

test("a schema's own secrets appear in no format, and not in show, call or a guard's draft", async () => {
  const cwd = folderWith(actorFiles('vault', inputSchema(PLANTED, { required: ['apiKey'] })));
  const report = await check(await loadTargets(cwd), { config: { hosts: ['all'] } });
  for (const name of FORMAT_NAMES) expect(await render(report, name), name).not.toContain(MARK);
  const commands = [
    ['show', '--host', 'n8n'],
    ['call', '--id', 'prefill'],
    ['guard', 'init'],
  ];
  for (const { stdout, stderr } of await Promise.all(commands.map((args) => firstcall([...args, 'vault'], { cwd }))))
    expect([(stdout + stderr).includes('[secret]'), (stdout + stderr).includes(MARK)]).toEqual([true, false]);
});

test("a key in the source or in actor.json's variables is hidden in excerpts, requests and errors", async () => {
  const [inSource, inVariable] = [randomText('source'), randomText('variable')];
  const code = `import { Actor } from 'apify';
    const K = '${inSource}';
    const { query } = await Actor.getInput();
    if (!query) throw new Error('No query for ' + K + process.env.SERVICE);
    await fetch('https://example.com/' + K + '/' + process.env.SERVICE + '?q=' + query);`;
  const cwd = folderWith({
    ...actorFiles('vault', inputSchema({ query: { prefill: 'nurse' } }), {
      environmentVariables: { SERVICE: inVariable },
    }),
    'vault/package.json': { type: 'module', scripts: { start: 'node main.js' } },
    'vault/main.js': code,
  });
  const text = JSON.stringify(await check(await loadTargets(cwd)));
  for (const shown of ["const K = '[secret]'", 'No query for [secret]', 'https://example.com/[secret]/'])
    expect(text).toContain(shown);
  expect([inSource, inVariable].filter((secret) => text.includes(secret.slice(0, 8)))).toEqual([]);
});

test.each(['accepted', 'minimal', 'limit', 'error', 'vault', 'integer'])(
  'the password %j blots out no id, name or verdict',
  async (password) => {
    const actor = actorFromSchema(schema, { name: 'user/vault' });
    const outline = async (apiKey) => {
      const [target] = (await check([actor], { config: { targets: { vault: { samples: { apiKey } } } } })).targets;
      return [
        target.name,
        target.fields.map(({ name, kind, declared }) => [name, kind, declared.type]),
        target.calls.map(({ id, probe, predicted }) => [id, probe, predicted?.verdict]),
        target.findings.map(({ rule, severity, field, call }) => [rule, severity, field, call]),
      ];
    };
    expect(await outline(password)).toEqual(await outline('unrelated'));
  },
);

test('a report with nothing to hide is not copied', async () => {
  const [target] = (await check(await loadTargets('examples/city-weather'))).targets;
  expect(hideSecrets(target, [])).toBe(target);
});

test("a pair's other secrets are hidden beside its value", async () => {
  const login = { name: 'token', value: `${MARK}-a`, password: `${MARK}-b` };
  const config = { targets: { vault: { calls: [{ name: 'login', arguments: { login }, expect: 'accepted' }] } } };
  const report = await check([actorFromSchema(schema, { name: 'user/vault' })], { config });
  expect(JSON.stringify(report)).toContain('"login"');
  expect(JSON.stringify(report)).not.toContain(MARK);
});
