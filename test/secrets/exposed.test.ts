import { expect, test } from 'vitest';
import { check } from '../../src/index.js';
import { findingsOf, reportOn } from '../support/checking.js';
import { randomText } from './support.js';

const KEY = randomText('exposed', 40);

test.each([
  [{ apiKey: { default: KEY } }, 'error'],
  [{ openaiKey: { title: 'OpenAI API key', prefill: KEY } }, 'error'],
  [{ model: { prefill: `sk-proj-${KEY}` } }, 'error'],
  [{ url: { prefill: `https://api.example.com/?api_key=${KEY}` } }, 'error'],
  [{ db: { default: 'postgres://app:Tr0ub4dor3@db.example.com/main' } }, 'error'],
  [{ notify: { default: `https://hooks.slack.com/services/T024BE7LD/B01C2Q9XK/${KEY}` } }, 'error'],
  [{ headers: { type: 'array', editor: 'keyValue', prefill: [{ key: 'X-Api-Key', value: KEY }] } }, 'error'],
  [{ cookies: { type: 'array', editor: 'json', prefill: [{ name: 'a', value: KEY }] } }, 'error'],
  [{ access: { isSecret: true, prefill: KEY } }, 'error'],
  [{ token: { default: KEY } }, 'warning'],
  [{ apiKey: { example: KEY } }, 'warning'],
  [{ access: { isSecret: true, prefill: 'YOUR_API_KEY' } }, 'note'],
  [{ apiKey: { prefill: 'sk-xxxxxxxxxxxxxxxxxxxxxxxx' } }, undefined],
  [{ apiKey: { prefill: 'DEMO_KEY' } }, undefined],
  [{ apiKey: { prefill: 'my-secret-key-123' } }, undefined],
  [{ proxy: { prefill: 'http://user:password@proxy.example.com:8000' } }, undefined],
  [{ proxy: { prefill: 'http://bob:password123@proxy.example.com' } }, undefined],
  [{ proxy: { description: 'As in http://bob:Tr0ub4dor3@proxy.example.com' } }, undefined],
  [{ url: { prefill: 'http://localhost:3000?email=bob@example.com' } }, undefined],
  [{ url: { prefill: 'https://example.com/webhooks/how-to-set-up-webhooks-v2' } }, undefined],
  [{ url: { prefill: 'https://example.com/sk-SK-letna-akcia-2024-zlavy' } }, undefined],
  [{ query: { prefill: 'top secret: recipes2024' } }, 'warning'],
  [{ db: { prefill: 'Database url: postgres://admin:Summer2024pass@db.acme.io/prod' } }, 'error'],
  [{ login: { type: 'object', default: { toString: 'x', password: 'Summer2024pass' } } }, 'error'],
  [{ token: { title: 'Token mint', default: KEY } }, undefined],
  [{ datasetId: { default: KEY } }, undefined],
])('%j gives %s', async (fields, severity) => {
  const findings = findingsOf(await reportOn(fields), 'secret-exposed');
  expect(findings.map((finding) => finding.severity)).toEqual(severity ? [severity] : []);
  expect(JSON.stringify(findings)).not.toContain(KEY);
});

test("any server's tool may expose one", async () => {
  const inputSchema = { type: 'object', properties: { api_key: { type: 'string', default: KEY } } };
  const report = await check([{ kind: 'tool', name: 't', tool: { name: 't', inputSchema }, problems: [] }]);
  expect(findingsOf(report.targets[0], 'secret-exposed')).toMatchObject([{ severity: 'error', field: 'api_key' }]);
});
