import { describe, expect, test } from 'vitest';
import { HOST_NAMES, HOSTS } from '../../src/hosts/profiles.ts';
import { toolTargets } from '../../src/sources/listing.ts';
import { actor, checked, findingsOf, inHost, tool } from './support.ts';

const text = { type: 'string' };
const named = (name) => tool({ q: text }, {}, { name });
const choices = (count, length = 4) => Array.from({ length: count }, (_, n) => String(n).padStart(length, 'v'));
const nested = (depth) => (depth === 0 ? text : { type: 'object', properties: { in: nested(depth - 1) } });
const DRAFT_7 = { $schema: 'http://json-schema.org/draft-07/schema#' };
const TUPLE = { type: 'array', items: [text] };
const EITHER = { anyOf: ['id', 'url'].map((name) => ({ properties: { [name]: text }, required: [name] })) };

const BARE = { description: 'Finds.', inputSchema: { type: 'object', properties: {} } };
const lastOf = (length) => toolTargets(Array.from({ length }, (_, at) => ({ ...BARE, name: `t${at}` }))).at(-1);

const REFUSALS = [
  ['codex', tool({ pair: TUPLE }, DRAFT_7), '"pair" has a list of schemas'],
  ['codex', tool({ q: { ...text, required: true } }), '"q" has a malformed "required"'],
  ['claude-code', tool({ 'date<': text }), '"date<" is not a field name'],
  ['claude-code', tool({ ['n'.repeat(65)]: text }), 'is not a field name'],
  ['claude-code', tool({}, { anyOf: [{ properties: { 'a b': text } }] }), '"a b" is not a field name'],
  ['claude-code', tool({ pair: TUPLE }), 'not valid as 2020-12'],
  ['claude-code', named('n'.repeat(121)), 'its name has 129 characters'],
  ['cursor', named('n'.repeat(60)), 'its name has 61 characters'],
  ['cursor', lastOf(81), 'lists 81 tools'],
  ['vscode', lastOf(129), 'lists 129 tools'],
  [
    'vscode',
    toolTargets([
      { ...BARE, name: 'a_b' },
      { ...BARE, name: 'a b' },
    ])[1],
    'this tool and "a_b" both become',
  ],
  ['gemini-cli', lastOf(513), 'lists 513 tools'],
  ['gemini-cli', { ...named('b'), server: { toolNames: ['a', 'b'], firstPage: 1 } }, 'only the first page'],
  ['gemini-cli', tool({ q: true }), '"q" is not written as an object'],
  ['gemini-cli', tool({}, { type: 'array' }), 'not of "type": "object"'],
  ['gemini-cli', tool({ constructor: text }), 'a field named "constructor"'],
  ['vscode', tool({ q: { type: 'text' } }), 'not valid as draft-07'],
  ['vscode', tool({ rows: { type: 'array', items: { type: 'array' } } }), 'fails every request: "rows[]" is an array'],
  ['openai-strict', named('a.b'), 'is not a tool name'],
  ['openai-strict', tool({}, { type: undefined }), 'not of "type": "object"'],
  ['openai-strict', tool({ rows: { type: 'array' } }), 'an array with no "items"'],
  ['openai-strict', tool({ q: { oneOf: [text] } }), '"q" uses "oneOf"'],
  ['openai-strict', tool({ q: { allOf: [text, { minLength: 1 }] } }), 'cannot be merged'],
  ['openai-strict', tool({}, EITHER), 'is an object with an "anyOf"'],
  ['openai-strict', tool({ q: text }, { required: ['other'] }), 'requires "other"'],
  ['openai-strict', tool({ map: { type: 'object', additionalProperties: text } }), 'allows keys'],
  ['openai-strict', tool({ q: { ...text, enum: choices(1001) } }), '1001 enum values'],
  ['openai-strict', tool({ q: { ...text, enum: choices(251, 60) } }), 'an enum of 15060 characters'],
  ['openai-strict', tool({ q: nested(11) }), 'levels deep'],
  ['openai-strict', tool({ q: { ...text, format: 'uri' } }), 'has the format "uri"'],
  ['openai-strict', tool({ q: { ...text, pattern: '^(?!x)' } }), 'lookaround'],
  ['n8n', tool({ q: true }), '"q" is not written as an object'],
  ['n8n', tool({ q: { ...text, pattern: '[\\u{1F600}-\\u{1F64F}]' } }), 'a pattern that it cannot compile'],
];

describe('refusals', () => {
  test.each(REFUSALS.map(([host, target, words]) => [host, words, target]))('%s: %s', async (host, words, target) => {
    const { view, report } = await inHost(host, target);
    expect(view.verdict).toBe('rejects');
    expect(view.tool).toBeUndefined();
    expect(findingsOf(report, 'host-rejects')).toContainEqual(
      expect.objectContaining({ host, message: expect.stringContaining(words) }),
    );
    expect((await checked(target, [])).rejectedBy).toContain(host);
  });

  test.each(HOST_NAMES)('each of %s has a case, and is an error unless it is known only from reports', async (host) => {
    const reports = await Promise.all(REFUSALS.map(([, target]) => checked(target, [host])));
    const findings = reports.flatMap((report) => findingsOf(report, 'host-rejects'));
    const isReported = ({ message }) => message.includes('by the reports of its users');
    for (const { advice, evidence } of HOSTS[host].refusals) {
      const own = findings.filter((found) => found.advice === advice && isReported(found) === (evidence === 'reports'));
      expect(new Set(own.map(({ severity }) => severity)), advice).toEqual(
        new Set([evidence === 'reports' ? 'warning' : 'error']),
      );
    }
  });

  test.each([
    ['claude-code', 'a tuple in a declared draft-07', tool({ pair: TUPLE }, DRAFT_7)],
    ['claude-code', 'a dot, and 64 characters', tool({ 'a.b': text, ['n'.repeat(64)]: text })],
    ['vscode', 'an array with no items in $defs', tool({}, { $defs: { rows: { type: 'array' } } })],
    ['openai-strict', '1,000 enum values', tool({ q: { ...text, enum: choices(1000) } })],
    ['openai-strict', 'a known format', tool({ q: { ...text, format: 'date' } })],
    ['openai-strict', 'a field named like a keyword', tool({ oneOf: text, not: text })],
  ])('%s takes %s', async (host, _what, target) => {
    expect((await checked(target, [])).rejectedBy).not.toContain(host);
  });
});

describe('the cases from bug reports', () => {
  test('a hidden list with no example fails VS Code', async () => {
    const { findings } = await inHost('vscode', actor({ a: { type: 'array', editor: 'hidden' } }));
    expect(findings).toMatchObject([{ rule: 'host-rejects', severity: 'error', field: 'a' }]);
  });

  test('a list of strings, and a plain tool, pass everywhere', async () => {
    for (const target of [actor({ tags: { type: 'array', editor: 'stringList' } }), tool({ q: text })]) {
      const report = await checked(target);
      expect(report.hosts.map(({ verdict }) => verdict)).toEqual(HOST_NAMES.map(() => 'passes'));
      expect(report.findings.filter(({ host, severity }) => host && severity !== 'note')).toEqual([]);
    }
  });

  test.each([
    ['a field named "date<"', tool({ 'date<': text }), 'claude-code', 'error'],
    ['"format": "uri"', tool({ url: { ...text, format: 'uri' } }), 'openai-strict', 'warning'],
  ])('%s fails one host only', async (_what, target, host, severity) => {
    expect(findingsOf(await checked(target), 'host-rejects')).toMatchObject([{ host, severity }]);
  });

  test('a union at the root depends on the host', async () => {
    const { hosts } = await checked(tool(undefined, EITHER));
    const seen = hosts.map(({ host, verdict, tool }) => [
      host,
      verdict,
      Object.keys(tool?.inputSchema.properties ?? {}),
    ]);
    expect(seen).toEqual([
      ['codex', 'passes', []],
      ['claude-code', 'hides', ['id', 'url']],
      ['gemini-cli', 'passes', ['wait_for_previous']],
      ['vscode', 'hides', []],
      ['cursor', 'passes', []],
      ['openai-strict', 'rejects', []],
      ['n8n', 'hides', ['value']],
    ]);
    expect(hosts[0].tool.inputSchema.anyOf).toHaveLength(2);
  });
});

describe('what a host hides', () => {
  test.each([
    ['codex', 'warning', '"n" must be at most 50', tool({ n: { type: 'integer', maximum: 50 } })],
    ['codex', 'warning', 'shows "q" as {}', tool({ q: { description: 'What to find.' } })],
    ['codex', 'note', 'gives that of "n"', tool({ n: { type: 'integer', default: 7 } })],
    ['codex', 'warning', 'The most bytes are in "q"', tool({ q: { ...text, enum: choices(900) } })],
    ['claude-code', 'warning', 'the last 4 characters', tool({}, {}, { description: 'd'.repeat(4100) })],
    ['gemini-cli', 'warning', 'replaces "wait_for_previous"', tool({ wait_for_previous: text })],
    ['vscode', 'warning', 'that "other" must be sent', tool({ q: text }, { required: ['other'] })],
    ['openai-strict', 'warning', 'nothing in "data"', tool({ data: { type: 'object' } })],
    ['n8n', 'warning', 'shows "q" with no type', tool({ q: { $ref: '#/$defs/q' } }, { $defs: { q: text } })],
    ['n8n', 'warning', 'keeps the argument "tool"', tool({ tool: text })],
    ['n8n', 'note', 'as one field, "value"', tool(undefined)],
  ])('%s, %s: %s', async (host, severity, words, target) => {
    const { report, view } = await inHost(host, target);
    expect(findingsOf(report, 'host-hides')).toMatchObject([
      { host, severity, message: expect.stringContaining(words) },
    ]);
    expect(view.verdict).toBe(severity === 'note' ? 'passes' : 'hides');
  });

  test('Codex marks a bound and a default as lost, and is not blamed when the description has them', async () => {
    const n = { type: 'integer', maximum: 50, default: 7, description: 'Up to 50, or 7 if left out.' };
    const { schema, view, findings } = await inHost('codex', tool({ n }));
    expect(schema.properties.n).toEqual({ type: 'integer', description: n.description });
    expect(view.losses).toEqual(['maximum: 50', 'default: 7'].map((what) => ({ field: 'n', what })));
    expect(findings).toEqual([]);
  });

  test('Codex counts bytes after it has dropped keywords, and cutting as many as it says is enough', async () => {
    const sized = (padding) =>
      tool({
        short: { ...text, description: 'Short.', title: 't'.repeat(9000) },
        long: { ...text, description: 'é'.repeat(2000) + 'x'.repeat(padding) },
      });
    const { findings, schema } = await inHost('codex', sized(1500));
    expect(schema.properties).toEqual({ long: text, short: text });
    expect(findings[0].message).toMatch(/longest descriptions are in "long" \(\d+\) and "short"/);
    const cut = Number(/Cut (\d+) bytes/.exec(findings[0].message)[1]);
    expect((await inHost('codex', sized(1500 - cut))).view.verdict).toBe('passes');
    expect((await inHost('codex', sized(1501 - cut))).view.verdict).toBe('hides');
  });

  test("an Actor's author is not told to change what the Apify server writes", async () => {
    const fields = Object.fromEntries(choices(40).map((name) => [name, { description: 'd'.repeat(100) }]));
    const urls = { type: 'array', editor: 'requestListSources' };
    const report = await checked(actor({ ...fields, urls, proxy: { type: 'object', editor: 'proxy' } }));
    const findings = findingsOf(report, 'host-hides');
    expect(findings).toMatchObject([{ host: 'codex' }]);
    expect(findings[0].message).not.toMatch(/waitSecs|proxy|urls/);
  });
});

describe('what a host rewrites', () => {
  test.each([
    ['codex', 'a-b.c', 'mcp__server__a_b_c'],
    ['claude-code', 'a-b', 'mcp__server__a-b'],
    ['gemini-cli', 'n'.repeat(60), `mcp_server_${'n'.repeat(19)}...${'n'.repeat(30)}`],
    ['vscode', `a.${'n'.repeat(60)}`, `mcp_server_a_${'n'.repeat(51)}`],
    ['n8n', 'n'.repeat(60), `MCP_${'n'.repeat(60)}`],
  ])('%s renames %s', async (host, name, expected) => {
    expect((await inHost(host, named(name))).view.tool.name).toBe(expected);
  });

  test.each([
    ['codex', { type: 'array' }, { type: 'array', items: text }],
    ['codex', { const: 'a' }, { type: 'string', enum: ['a'] }],
    ['codex', { type: 'object' }, { type: 'object', properties: {} }],
    ['gemini-cli', { type: ['string', 'null'] }, { type: 'string', nullable: true }],
    ['openai-strict', { ...text, enum: ['a'] }, { type: ['string', 'null'], enum: ['a', null] }],
    ['n8n', { ...text, title: 'Q', default: 'a' }, { ...text, default: 'a' }],
  ])('%s shows %j as %j', async (host, q, expected) => {
    expect((await inHost(host, tool({ q }))).schema.properties.q).toEqual(expected);
  });

  test('VS Code says what an older model loses besides', async () => {
    const { view } = await inHost('vscode', tool({ n: { type: 'integer', maximum: 5 } }));
    expect(view).toMatchObject({ verdict: 'passes', losses: [{ what: 'with a GPT-4 model, also every maximum' }] });
  });
});
