import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { secretsInCommand, secretsInSource, secretsInUrl, secretsInVariables } from '../../src/secrets/find.js';
import { isSecretField } from '../../src/secrets/names.js';
import { fitsRedacted, redactor } from '../../src/secrets/redact.js';
import { secretsInInput } from '../../src/secrets/schema.js';
import { secretsInTraffic, trafficRedactor } from '../../src/secrets/traffic.js';
import { isPlaceholder } from '../../src/secrets/values.js';
import { randomText } from './support.js';

const KEY = randomText('key', 40);

test.each([
  ['openaiKey', { title: 'OpenAI API key' }, true],
  ['apiKeys', { type: 'array' }, true],
  ['sessionCookie', {}, true],
  ['li_at', {}, true],
  ['X-API-KEY', {}, true],
  ['llm', { title: '🔑 Access token (optional)' }, true],
  ['key', { description: 'Your API key for the service.' }, true],
  ['token', {}, true],
  ['smtpPass', {}, true],
  ['tokenAddress', { title: 'Token' }, false],
  ['pin', { type: 'integer', isSecret: true }, true],
  ['token', { title: 'Token symbol' }, false],
  ['token', { enum: ['USDC'] }, false],
  ['nextPageToken', {}, false],
  ['maxTokens', { type: 'integer' }, false],
  ['useCookies', { type: 'boolean' }, false],
  ['sortKey', {}, false],
  ['passwordSelector', { title: 'Password field selector' }, false],
  ['keyword', { title: 'Keyword' }, false],
])('the field %s %j is for a secret: %s', (name, schema, isSecret) => {
  expect(isSecretField(name, schema)).toBe(isSecret);
});

test('a placeholder is told from a credential', () => {
  const placeholders =
    'YOUR_API_KEY|<token>|sk-...|ghp_xxxxxxxx|****|{{key}}|$API_KEY|paste your key here|changeme|password';
  const credentials = [KEY, 'hunter2', `hunter2${'x'.repeat(9)}`, 'enter-the-dragon-9', 'a1***Zq!9', 'my-secret-key-1'];
  expect([...placeholders.split('|'), ...credentials].filter(isPlaceholder)).toEqual(placeholders.split('|'));
});

describe('a text', () => {
  test.each([
    'sk-proj-§',
    'ghp_§',
    'Using apify_api_§ now',
    'postgres://bob:§@db.example.com/main',
    'https://§@git.example.com/a.git',
    'https://api.example.com/?q=a&api_key=§&page=2',
    'https://api.example.com/?appid=§',
    'https://hooks.slack.com/services/§',
    'https://discord.com/api/webhooks/§',
    'Authorization: Bearer §',
    'Cookie: lang=en; sessionid=§',
    '{"client_secret": "§"}',
    String.raw`{"body":"{\"password\":\"§\"}"}`,
    "const apiKey = process.env.API_KEY || '§';",
    'API_KEY: str = "§"',
    "headers['x-api-key'] = '§'",
    'ERROR: bad login, token=§',
    'curl --api-key § example.com',
    'curl -u bob:§ example.com',
    'bob:§@proxy.example.com:8000',
    '10.0.0.1:8000:bob:§',
    '<password>§</password>',
    'name="csrf_token" value="§"',
    '-----BEGIN RSA PRIVATE KEY-----\n§\n-----END RSA PRIVATE KEY-----',
  ])('%j loses a key that nobody declared, and nothing else', (template) => {
    const shown = template.replace(/(sk-proj-|ghp_|apify_api_)?§/, '[secret]');
    expect(redactor()(template.replace('§', KEY))).toBe(shown);
    expect(redactor()(shown)).toBe(shown);
  });

  test.each([
    '{"token":"USDC","key":"title","id":1790000000000000123}',
    '{"token":"0xdAC17F958D2ee523a2206206994597C13D831ec7"}',
    `{"nextPageToken":"${KEY}","key":"${KEY}","sha":"${KEY}"}`,
    '{"credential":"M.D.","cookie":"chocolate","workAuthorization":"H1B","pass":"2026-05-01T10:00:00Z"}',
    'docker run -u 1000:1000 -u node:node, at main.js:12:5:error, 2024.01:10:30:00.000Z',
    '{"password":"Must have eight letters."}',
    'https://example.com/?token=wrapped-bitcoin&api_key=YOUR_API_KEY',
    'https://example.com:8080/@bob/task-management-software-for-teams-2024',
    'https://example.com/docs/webhooks/getting-started',
    "const { apiKey } = input; fetch(url, { credentials: 'include', token: config.token2 })",
    'Bearer authentication is required. Basic information follows.',
  ])('%j stays as it is', (text) => {
    expect(redactor()(text)).toBe(text);
  });

  test('loses a known secret in every spelling, and where another program clipped it', async () => {
    const anySecret = fc.string({ unit: 'grapheme', maxLength: 12 }).map((text) => `${KEY.slice(0, 9)}${text}Z9`);
    const spellings = [String, encodeURIComponent, JSON.stringify, (secret) => `${secret.slice(0, 9)}…`];
    await fc.assert(
      fc.property(anySecret, fc.constantFrom(...spellings), fc.string(), (secret, spell, before) => {
        expect(redactor([secret])(`${before} ${spell(secret)} after`)).toMatch(/\[secret\]\S* after$/);
        expect(redactor([secret])(`${before} ${spell(secret)}`)).not.toContain(KEY.slice(0, 9));
      }),
    );
  });

  test('keeps a word that only contains a short password', () => {
    expect(redactor(['admin'])('admin is no administrator')).toBe('[secret] is no administrator');
  });

  test('that is long and hostile is searched to its end', () => {
    for (const unit of [
      'token=',
      'a',
      '"key":"',
      'sk-',
      '://a:',
      'http://hook/',
      '--pass ',
      '-u a',
      'a.b:80:',
      '<key>',
      'eyJ',
      'eyJ_',
      '\\"',
    ])
      expect(redactor()(`${unit.repeat(5000)}@ ghp_${KEY}`).slice(-9)).toBe(' [secret]');
  });
});

test("a server's arguments, variables and address give their credentials, and no path or word", () => {
  const found = (...args) => [...new Set(secretsInCommand(args))].filter((secret) => !secret.includes(' '));
  for (const args of [['--api-key', 'hunter2'], ['--password=hunter2'], ['-e', 'DB_PASSWORD=hunter2']])
    expect(found(...args)).toEqual(['hunter2']);
  for (const args of [[KEY], ['--header', `Authorization: Bearer ${KEY}`], ['--config', `{"apiKey":"${KEY}"}`]])
    expect(found(...args)).toEqual([KEY]);
  expect(
    found('-y', '@scope/server-filesystem@2026.8.31', '/tmp/tmp.Xk29fLq81Zp3aB7c/data', '--token-limit', '9000'),
  ).toEqual([]);
  const harmless = {
    ROOT: '/srv/read_text_file',
    MODE: 'read_text_file',
    PWD: '/home/me',
    MODEL: 'gpt-4o-mini-2024-07-18',
  };
  expect(secretsInVariables({ ...harmless, DATASET_ID: randomText('id'), ANYTHING: KEY })).toEqual([KEY]);
  expect(secretsInUrl(`https://mcp.example.com/s/${KEY}/mcp?tools=search`)).toEqual([KEY]);
});

test("an input gives a cookie's value and a marked sub-property, and no coin", () => {
  const schema = { properties: { login: { properties: { code: { isSecret: true } } } } };
  const cookies = [{ name: 'li_at_2024', value: KEY, domain: 'www.example.com' }];
  const found = secretsInInput({ cookies, login: { code: 'abc', user: 'bob' }, token: 'USDC' }, schema);
  expect([...new Set(found)]).toEqual([KEY, 'abc']);
});

test('a short name for a password is one, and plain words under a name with two meanings are not', () => {
  const input = {
    smtp: { user: 'bob', pass: 'sunshine' },
    dbPass: 'Zebra-Crossing-77',
    cookie: 'sid=abc',
    acceptCookies: 'always',
    doctor: { credentials: ['MD', 'PhD'] },
    pair: { baseToken: { address: KEY } },
  };
  expect([...new Set(secretsInInput(input, {}))]).toEqual(['sunshine', 'Zebra-Crossing-77', 'sid=abc']);
  expect(secretsInCommand(['-u', `bob:${KEY.slice(0, 6)}42`])).toContain(`${KEY.slice(0, 6)}42`);
});

test('source code gives a machine-made literal under any name but that of an id', () => {
  expect(
    secretsInSource(
      `const K = '${KEY}';\nconst id = input.placeId || '${randomText('id')}';\nimport x from 'puppeteer-extra-plugin-stealth';`,
    ),
  ).toEqual([KEY]);
});

test('recorded traffic loses the echo of a credential, and still fits the request that it was', () => {
  const redact = trafficRedactor(secretsInTraffic({ 'x-api-key': KEY, 'x-request-id': randomText('id') }));
  expect(redact(`Hello ${KEY}, request ${randomText('id')}`)).toBe(`Hello [secret], request ${randomText('id')}`);
  const stored = redact(`/v1?key=${KEY}&q=a`);
  expect([fitsRedacted(stored, '/v1?key=x&q=a'), fitsRedacted(stored, '/v1?key=x&q=b')]).toEqual([true, false]);
});
