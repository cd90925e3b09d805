import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { actorFiles, folderWith, inputSchema } from '../support/fixtures.js';
import { firstcall, firstcallJson } from '../support/in-process.js';

const FIELDS = {
  query: { prefill: 'boots' },
  city: { default: 'Oslo' },
  maxItems: { type: 'integer', maximum: 50 },
  apiKey: { isSecret: true },
  proxy: { type: 'object', editor: 'proxy' },
};
const project = (files = {}) =>
  folderWith({ ...actorFiles('a', inputSchema(FIELDS, { required: ['query'] })), ...files });

async function call(args, ...flags) {
  const { code, stdout } = await firstcall(['call', 'a', '--args', JSON.stringify(args), ...flags], { cwd: project() });
  return { code, text: stdout.replace(/\s+/g, ' ') };
}

test('an accepted call is traced to the Actor, with all that happened to it', async () => {
  const { code, text } = await call({ query: 7, max_items: 5 });
  expect(code).toBe(0);
  expect(text).toMatch(/^1\. The agent sends .* 2\. The MCP server forwards .* 3\. The Actor receives .*: accepted/);
  expect(text).toContain('"query" is rewritten from 7 to "7"');
  expect(text).toContain('"max_items" is no field of this Actor, so it sets nothing. Did you mean "maxItems"?');
  expect(text).toContain('The subject "city" becomes "Oslo"');
});

test.each([
  [{ Query: 'hats' }, [], /Did you mean "query"\? 2\. The MCP server refuses it root: must have required property/],
  [{ query: 'hats', maxItems: 51 }, [], /The platform refuses it Field input\.maxItems must be <= 50/],
  [{ query: 7 }, ['--route', 'platform'], /not involved 3\. The platform refuses it Field input\.query must be string/],
])('%j %j is refused, with exit code 1', async (args, flags, words) => {
  expect(await call(args, ...flags)).toEqual({ code: 1, text: expect.stringMatching(words) });
});

test.each(['table', 'json'])('secrets are hidden in the %s', async (format) => {
  const proxy = { useApifyProxy: false, proxyUrls: ['ftp://me:s3cr3t-three@example.com'] };
  const args = { query: 'hats', apiKey: ['s3cr3t-one'], api_kye: 's3cr3t-two', proxy };
  const { text } = await call(args, '--format', format);
  expect(text).toContain('[secret]');
  expect(text).not.toContain('s3cr3t');
});

test('the arguments may be in a file', async () => {
  const cwd = project({ 'args.json': '\ufeff{"query": "hats"}\r\n' });
  expect((await firstcallJson(['call', 'a', '--file', 'args.json'], { cwd })).report).toMatchObject({
    verdict: 'accepted',
    forwarded: { query: 'hats' },
    input: { query: 'hats', city: 'Oslo' },
  });
});

test("an id names a probe's call, or the call that a report holds", async () => {
  const cwd = project();
  await firstcall(['--out', '.'], { cwd });
  const loosened = inputSchema({ maxItems: { type: 'integer', maximum: 90 } });
  writeFileSync(join(cwd, 'a/.actor/input_schema.json'), JSON.stringify(loosened));
  const replay = async (...flags) =>
    (await firstcallJson(['call', 'a', '--id', 'past-limit:maxItems:maximum', ...flags], { cwd })).report;
  expect(await replay()).toMatchObject({ arguments: { maxItems: 91 }, verdict: 'rejected-by-platform' });
  expect(await replay('--report', 'report.json')).toMatchObject({ arguments: { maxItems: 51 }, verdict: 'accepted' });
});

test.each([
  [['a'], 'Give the call with --args'],
  [['a', '--args', '[]'], 'must be a JSON object'],
  [['a', '--args', '{"apiKey": s3cr3t}'], '--args:1:12: the text is not valid JSON'],
  [['a', '--id', 'omited:query'], 'Did you mean "omitted:query"?'],
  [['.', '--args', '{}'], 'holds user/a and user/b. Choose one'],
  [['.', '--args', '{}', '--name', 'c'], 'holds no "c"'],
  [['.', '--args', '{}', '--name', 'b'], 'b/.actor/input_schema.json:1:1: input_schema.json is empty'],
])('call %j cannot be made', async (args, words) => {
  const { code, stdout, stderr } = await firstcall(['call', ...args], { cwd: project(actorFiles('b', '')) });
  expect([code, stdout, stderr]).toEqual([2, '', expect.stringContaining(words)]);
  expect(stderr).not.toContain('s3cr3t');
});

test('show puts the listing beside what was lost', async () => {
  const cwd = project();
  const [{ stdout }, { report }] = await Promise.all(
    [firstcall, firstcallJson].map((run) => run(['show', 'a'], { cwd })),
  );
  expect(stdout).toMatch(/maxItems .* A field\. .* maximum: 50/);
  expect(Math.max(...stdout.split('\n').map(({ length }) => length))).toBeLessThanOrEqual(80);
  expect(report.tool.inputSchema.properties.maxItems).not.toHaveProperty('maximum');
  expect(report.fields[2]).toMatchObject({ name: 'maxItems', kind: 'setting', losses: ['maximum: 50'] });
});
