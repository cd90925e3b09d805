import { expect, test } from 'vitest';
import { diff } from '../../src/diff/index.js';
import { exitCodeOf } from '../../src/engine/summary.js';
import { breaksIn, diffTools, kindsIn, object, tool } from './support.js';

const text = { type: 'string' };
const one = (field) => tool(object({ a: field }));

test('five changes give five findings, each with its own call, though one of them refuses every old call', async () => {
  const sort = { type: 'string', enum: ['date', 'size', 'title'] };
  const old = tool(object({ query: text, sort, limit: { type: 'integer', maximum: 100 } }, ['query']));
  const fields = { q: text, sort: { ...sort, enum: ['date', 'title'] }, limit: { type: 'integer', maximum: 50 } };
  const now = tool(object({ ...fields, region: text }, ['q', 'region']));
  const report = await diffTools([old, { ...old, name: 'export' }], now);
  expect(kindsIn(report)).toEqual([
    'field-gone query',
    'narrowed sort',
    'narrowed limit',
    'required region',
    'tool-gone',
  ]);
  expect(breaksIn(report).map(({ data }) => data.renamedTo ?? data.values)).toEqual([
    'q',
    ['size'],
    [100],
    undefined,
    undefined,
  ]);
  for (const { findings, calls } of report.targets)
    for (const { call, data } of breaksIn({ targets: [{ findings }] }))
      expect(calls.find(({ id }) => id === call).arguments).toEqual(data.arguments);
  expect(exitCodeOf(report.summary)).toBe(1);
});

const tree = (leaf) =>
  tool(
    object({ a: { $ref: '#/$defs/node' } }, [], {
      $defs: { node: object({ size: leaf, children: { type: 'array', items: { $ref: '#/$defs/node' } } }) },
    }),
  );
const tagged = (kind, size) => object({ kind: { const: kind }, [`${kind}Size`]: size }, ['kind']);
const giving = (properties) => tool(object({}), { outputSchema: object(properties) });

test.each([
  [
    'a pattern that loses one letter',
    one({ ...text, pattern: '^[a-z]+$' }),
    one({ ...text, pattern: '^[a-y]+$' }),
    ['narrowed a'],
  ],
  ['a new format', one(text), one({ ...text, format: 'uri' }), ['narrowed a']],
  [
    'items that must be unique',
    one({ type: 'array', items: text }),
    one({ type: 'array', items: text, uniqueItems: true }),
    ['narrowed a'],
  ],
  ['a recursive schema', tree({ type: 'number' }), tree({ type: 'integer' }), ['narrowed a.size']],
  [
    'a branch of a union',
    one({ oneOf: [tagged('box', text), tagged('ball', text)] }),
    one(tagged('box', text)),
    ['narrowed a'],
  ],
  [
    'fields that exclude each other',
    tool(object({ a: text, b: text })),
    tool(object({ a: text, b: text }, [], { not: { required: ['a', 'b'] } })),
    ['narrowed'],
  ],
  [
    'the values of a map',
    one({ type: 'object' }),
    one({ type: 'object', additionalProperties: text }),
    ['narrowed a.example'],
  ],
  [
    'an output field',
    giving({ id: text, tags: { type: 'array', items: text } }),
    giving({ tags: { type: 'array', items: { type: 'number' } } }),
    ['output-gone id', 'output-retyped tags.0'],
  ],
  [
    'a tool that starts to write',
    tool(object({}), { annotations: { readOnlyHint: true } }),
    tool(object({})),
    ['not-read-only'],
  ],
  ['a new optional field', one(text), tool(object({ a: text, b: { type: 'integer' } })), []],
  [
    'a wider bound and new words',
    one({ ...text, maxLength: 5 }),
    one({ ...text, maxLength: 9, description: 'New.' }),
    [],
  ],
  [
    'the same terms, spelled otherwise',
    one({ type: ['string', 'null'] }),
    one({ anyOf: [text, { type: 'null' }] }),
    [],
  ],
  ['a default that is only now stated', one(text), one({ ...text, default: 'en' }), []],
  [
    'a new and a narrower output field',
    giving({ n: { type: 'number' } }),
    giving({ n: { type: 'integer' }, m: text }),
    [],
  ],
])('%s', async (_name, old, now, kinds) => {
  const report = await diffTools(old, now);
  expect(kindsIn(report)).toEqual(kinds);
  expect(report.summary.undetermined).toBe(0);
});

test('a changed default is a warning', async () => {
  const report = await diffTools(one({ ...text, default: 'en' }), one({ ...text, default: 'de' }));
  expect(breaksIn(report)).toMatchObject([{ severity: 'warning', data: { before: 'en', after: 'de', arguments: {} } }]);
  expect(exitCodeOf(report.summary)).toBe(0);
});

test('a tool that may be on a page that was not saved is not called gone', async () => {
  const report = await diff(
    { tools: [one(text), { ...one(text), name: 'other' }] },
    { tools: [one(text)], nextCursor: '2' },
  );
  expect(kindsIn(report)).toEqual([]);
  expect(exitCodeOf(report.summary)).toBe(2);
});
