import { describe, expect, test } from 'vitest';
import { callOf, errorsOf, findingsOf, reportOn, reportsAt } from '../support/checking.js';
import { actorFiles, field, folderWith, inputSchema } from '../support/fixtures.js';

const integer = (keywords = {}) => ({ type: 'integer', ...keywords });
const list = (keywords = {}) => ({ type: 'array', editor: 'stringList', ...keywords });
const required = (...names) => ({ required: names });
const LONG = 'Some more words. '.repeat(32);

/** By rule: [what, fields, root, the severity and field of each finding]. */
const CASES = {
  'invalid-schema': [
    ['no description', { a: { description: undefined } }, {}, ['error a']],
    ['a default of the wrong type', { a: integer({ default: '5' }) }, {}, ['error a']],
    ['two bad fields', { a: { type: 'text' }, b: { pattern: '(' } }, {}, ['error a', 'error b']],
    ['an undeclared required name', { a: {} }, required('b'), ['error b']],
    ['an unknown key at the root', { a: {} }, { definitions: {} }, ['error']],
    ['required with a default, which builds', { a: { default: 'x' } }, required('a'), []],
  ],
  'tool-not-listed': [
    ['a huge prefill', { a: { prefill: 'x'.repeat(90_000) } }, {}, ['error']],
    ['a large prefill', { a: { prefill: 'x'.repeat(80_000) } }, {}, []],
  ],
  'required-with-default': [
    ['two fields', { a: { default: 'x' }, b: integer({ default: 0 }) }, required('a', 'b'), ['error a', 'error b']],
    ['a default of false', { a: { type: 'boolean', default: false } }, required('a'), ['error a']],
    [
      'beside a field with no sample',
      { a: { default: 'x' }, b: { pattern: '^(?=a)b' } },
      required('a', 'b'),
      ['error a'],
    ],
    ['a prefill', { a: { prefill: 'x' } }, required('a'), []],
    ['an optional field', { a: { default: 'x' } }, {}, []],
  ],
  'own-value-rejected': [
    ['a default below the minimum', { a: integer({ default: 1, minimum: 5 }) }, {}, ['error a']],
    ['a prefill outside the enum', { a: { enum: ['x'], prefill: 'y' } }, {}, ['error a']],
    ['a bad default and prefill', { a: { pattern: '^x', default: 'y', prefill: 'z' } }, {}, ['error a']],
    ['bare URLs', { a: list({ editor: 'requestListSources', prefill: ['https://example.com'] }) }, {}, ['error a']],
    ['a bad default beside a good one', { a: { enum: ['x'], default: 'y' }, b: { default: 'x' } }, {}, ['error a']],
    ['a list, whose examples are its items', { a: list({ prefill: ['x', 'y'], minItems: 2 }) }, {}, []],
    ['a wrong type, which is invalid-schema', { a: integer({ default: 'many' }) }, {}, []],
  ],
  'reserved-field': [
    ['waitSecs', { waitSecs: integer() }, {}, ['error waitSecs']],
    ['constructor', { constructor: {} }, {}, ['error constructor']],
    ['toString', { toString: {} }, {}, ['error toString']],
    ['__proto__', { ['__proto__']: {} }, {}, ['error __proto__']],
    ['prototype', { prototype: {} }, {}, ['error prototype']],
    ['waitSeconds', { waitSeconds: integer() }, {}, []],
  ],
  'dotted-field': [
    ['a required one', { 'a.b': {} }, required('a.b'), ['error a.b']],
    ['an optional one', { 'a.b': {} }, {}, ['warning a.b']],
    ['one in a closed schema', { 'a.b': {} }, { additionalProperties: false }, ['error a.b']],
    ['-dot- in the name', { 'a-dot-b': {} }, {}, ['error a-dot-b']],
    ['a hyphen', { 'a-b': {} }, {}, []],
  ],
  'hidden-constraint': [
    ['two bounds', { a: integer({ minimum: 5, maximum: 9 }) }, {}, ['warning a']],
    ['a length', { a: { maxLength: 20 } }, {}, ['warning a']],
    ['a count of items', { a: list({ maxItems: 3 }) }, {}, ['warning a']],
    ['a pattern', { a: { pattern: '^[A-Z]{3}$' } }, {}, ['warning a']],
    [
      'a bound stated past the cut',
      { a: integer({ maximum: 90, description: `${LONG}Up to 90.` }) },
      {},
      ['warning a'],
    ],
    ['a default that equals the bound', { a: integer({ maximum: 90, description: 'Default: 90' }) }, {}, ['warning a']],
    ['a bound in the title', { a: integer({ maximum: 5000, title: 'Rows (up to 5,000)' }) }, {}, []],
    ['a minimum of 1', { a: integer({ minimum: 1 }) }, {}, []],
    ['a pattern against blanks', { a: { pattern: '\\S' } }, {}, []],
    ['a listed enum', { a: { enum: ['x', 'y'] } }, {}, []],
  ],
  'valid-input-rejected': [
    ['a blank choice', { a: { enum: ['', 'x'] } }, {}, ['warning a']],
    ['a list with nothing to guess from', { a: list({ editor: 'json' }) }, {}, ['warning a']],
    ['two proxies', { a: { type: 'object', editor: 'proxy' }, b: { type: 'object', editor: 'proxy' } }, {}, ['note']],
    ['a blank default, which is own-value-rejected', { a: { enum: ['', 'x'], default: '' } }, {}, []],
    ['a list that is said to hold objects', { a: list({ editor: 'json', description: 'Cookie objects.' }) }, {}, []],
    ['a list with an item type', { a: list({ editor: 'json', items: { type: 'string' } }) }, {}, []],
  ],
  'default-contradicts-text': [
    ['a switch', { a: { type: 'boolean', default: true, description: 'Default: false' } }, {}, ['warning a']],
    [
      'a choice',
      { a: { enum: ['new', 'top'], default: 'new', description: 'The default is top.' } },
      {},
      ['warning a'],
    ],
    ['the same number', { a: integer({ default: 1000, description: 'Defaults to 1,000.' }) }, {}, []],
    ['another unit', { a: integer({ default: 30_000, description: 'Defaults to 30 seconds.' }) }, {}, []],
    ['no default in the schema', { a: integer({ description: 'Defaults to 8.' }) }, {}, []],
  ],
  'runaway-pattern': [
    ['nested repeats', { a: { pattern: '^(a+)+$' } }, {}, ['warning a']],
    ['nested repeats of capitals', { a: { pattern: '^([A-Z]+)+$' } }, {}, ['warning a']],
    ['a repeated group with one reading', { a: { pattern: '^(\\w+,)*\\w+$' } }, {}, []],
  ],
  'silent-subject': [
    ['a query', { query: { default: 'shoes' } }, {}, ['warning query']],
    ['a setting', { sortOrder: { default: 'new' } }, {}, []],
    ['a blank default', { query: { default: '' } }, {}, []],
    ['a required one, which is required-with-default', { query: { default: 'shoes' } }, required('query'), []],
  ],
  'blank-subject': [
    ['text', { query: {} }, required('query'), ['note query']],
    ['whitespace', { query: { minLength: 1 } }, required('query'), ['note query']],
    ['a list', { keywords: list() }, {}, ['note keywords']],
    ['a pattern against blanks', { query: { pattern: '\\S' } }, required('query'), []],
    ['a setting', { sortOrder: {} }, {}, []],
  ],
  'prefill-without-default': [
    ['an optional field', { a: { prefill: 'x' } }, {}, ['note a']],
    ['a required field', { a: { prefill: 'x' } }, required('a'), []],
    ['a default too', { a: { prefill: 'x', default: 'y' } }, {}, []],
  ],
  'lost-text': [
    ['a long description', { a: { description: LONG } }, {}, ['note a']],
    ['codes', { a: { enum: ['1', '2'], enumTitles: ['Rent', 'Buy'] } }, {}, ['note a']],
    ['explained codes', { a: { enum: ['1'], enumTitles: ['Rent'], description: '1 is Rent.' } }, {}, []],
    ['500 characters', { a: { description: 'x'.repeat(500) } }, {}, []],
  ],
  'secret-exposed': [
    ['one secret', { a: { isSecret: true } }, {}, ['note a']],
    ['two secrets', { a: { isSecret: true }, b: { isSecret: true } }, {}, ['note']],
    ['no secret', { a: {} }, {}, []],
  ],
  'value-rewritten': [
    ['nulls', { a: integer({ default: 5 }), b: {} }, {}, ['note']],
    ['JSON text', { a: list() }, required('a'), ['note']],
    ['a null that the platform stops', { a: integer({ minimum: 1 }) }, {}, []],
  ],
};

describe.each(Object.entries(CASES))('%s', (rule, cases) => {
  test.each(cases)('%s', async (_, fields, root, expected) => {
    const report = await reportOn(fields, root);
    const findings = findingsOf(report, rule);
    expect(findings.map(({ severity, field }) => [severity, field].filter(Boolean).join(' '))).toEqual(expected);
    for (const { call } of findings.filter(({ call }) => call)) expect(callOf(report, call)).toBeDefined();
  });
});

test('required-with-default cites a call that omits only that field', async () => {
  const report = await reportOn({ a: { default: 'x' }, b: { default: 'y' } }, required('a', 'b'));
  expect(errorsOf(report).map(({ call }) => callOf(report, call))).toMatchObject([
    { arguments: { b: 'y' }, predicted: { message: "root: must have required property 'a'" } },
    { arguments: { a: 'x' }, predicted: { message: "root: must have required property 'b'" } },
  ]);
});

test('a field that Apify would refuse does not mask the others', async () => {
  const report = await reportOn({ bad: { pattern: '(' }, limit: integer({ default: 3 }) }, required('limit'));
  expect(errorsOf(report).map(({ rule }) => rule)).toEqual(['invalid-schema', 'required-with-default']);
});

test.each([
  ['a comment', (text) => text.replace('\n', '\n  // why\n'), [{ location: { line: 2, column: 3 } }]],
  ['a trailing comma', (text) => text.replace(/\]\n\}$/, '],\n}'), [{ severity: 'warning' }]],
  ['strict JSON', (text) => text, []],
])('not-strict-json: %s, and the schema is checked all the same', async (_, loosen, expected) => {
  const schema = inputSchema({ limit: integer({ default: 3 }) }, required('limit'));
  const [report] = await reportsAt(folderWith(actorFiles('a', loosen(JSON.stringify(schema, null, 2)))));
  expect(findingsOf(report, 'not-strict-json')).toMatchObject(expected);
  expect(errorsOf(report)).toMatchObject([{ rule: 'required-with-default' }]);
});

test.each([
  ['its own MCP server', { a: {} }, { usesStandbyMode: true, webServerMcpPath: '/mcp' }, 1],
  ['no fields', {}, { usesStandbyMode: true }, 1],
  ['fields', { a: {} }, { usesStandbyMode: true }, 0],
  ['Standby off', {}, { webServerMcpPath: '/mcp' }, 0],
])('standby-actor: %s', async (_, fields, definition, count) => {
  const [report] = await reportsAt(folderWith(actorFiles('a', inputSchema(fields), definition)));
  expect(findingsOf(report, 'standby-actor')).toHaveLength(count);
});

test('required-with-default points at the line that has to change', async () => {
  const fields = { query: { default: 'boots' }, limit: { type: 'integer', default: 5 } };
  const text = JSON.stringify(inputSchema(fields, { required: ['query', 'limit'] }), null, 2);
  const [report] = await reportsAt(folderWith(actorFiles('a', text)));
  const lines = findingsOf(report, 'required-with-default').map(({ location }) => text.split('\n')[location.line - 1]);
  expect(lines.map((line) => line.trim())).toEqual(['"default": "boots"', '"limit"']);
});

test("an object that the platform assembles from its sub-fields' defaults, and then refuses", async () => {
  const properties = { host: field(), port: field({ type: 'integer', default: 1080 }) };
  const target = await reportOn({ proxy: { type: 'object', properties, required: ['host'] } });
  expect(target.findings[0]).toMatchObject({ rule: 'own-value-rejected', severity: 'error', call: 'omitted:proxy' });
});
