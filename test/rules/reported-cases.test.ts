// Faults that people have reported of real Actors, each cut down to one field.
import { expect, test } from 'vitest';
import { listTool, simulateCall } from '../../src/index.js';
import { actorWith, callOf, errorsOf, findingsOf, reportOn } from '../support/checking.js';

test('a floor that only the platform knows', async () => {
  const fields = { batch: { type: 'integer', minimum: 50 } };
  expect(simulateCall(actorWith(fields), { batch: 1 })).toEqual({
    verdict: 'rejected-by-platform',
    message: 'Field input.batch must be >= 50',
    forwarded: { batch: 1 },
  });
  expect(findingsOf(await reportOn(fields), 'hidden-constraint')).toMatchObject([{ field: 'batch' }]);
});

test('the same floor, stated in words', async () => {
  const report = await reportOn({ batch: { type: 'integer', minimum: 50, description: 'At least 50.' } });
  expect(report.findings).toEqual([]);
});

test('an enum too long to be listed', async () => {
  const fields = { area: { enum: Array.from({ length: 400 }, (_, n) => `area-${10_000 + n}`) } };
  expect(simulateCall(actorWith(fields), { area: 'nowhere' }).verdict).toBe('rejected-by-platform');
  expect(findingsOf(await reportOn(fields), 'hidden-constraint')).toMatchObject([{ call: 'past-limit:area:enum' }]);
});

test("a call with no arguments key is refused, through no fault of the author's", async () => {
  const report = await reportOn({ query: {} });
  expect(callOf(report, 'no-arguments').predicted.verdict).toBe('rejected-by-server');
  expect(errorsOf(report)).toEqual([]);
});

test('{} is rightly refused where a field is listed as required', async () => {
  const report = await reportOn({ query: {} }, { required: ['query'] });
  expect(callOf(report, 'empty').predicted.verdict).toBe('rejected-by-server');
  expect(report.tool.inputSchema.required).toEqual(['query']);
  expect(errorsOf(report)).toEqual([]);
});

test('a string list is listed with string items', async () => {
  const report = await reportOn({ tags: { type: 'array', editor: 'stringList' } });
  expect(report.tool.inputSchema.properties.tags.items.type).toBe('string');
  expect(report.findings.filter(({ severity }) => severity !== 'note')).toEqual([]);
});

test('a hidden list is listed with no items, which VS Code refuses', async () => {
  const report = await reportOn({ extras: { type: 'array', editor: 'hidden' } }, {}, { config: { hosts: ['vscode'] } });
  expect(report.tool.inputSchema.properties.extras).not.toHaveProperty('items');
  expect(errorsOf(report)).toMatchObject([{ rule: 'host-rejects', host: 'vscode' }]);
});

test.each([
  ['a blank choice', { enum: ['', 'new'], default: '' }],
  ['an empty proxy', { type: 'object', editor: 'proxy', default: {} }],
])('%s as the default', async (_, option) => {
  expect(simulateCall(actorWith({ option }), { option: option.default }).verdict).toBe('rejected-by-server');
  expect(errorsOf(await reportOn({ option }))).toMatchObject([
    { rule: 'own-value-rejected', call: 'shown:option:default' },
  ]);
});

test('a required name with a dot', async () => {
  const [fields, root] = [{ 'geo.city': {} }, { required: ['geo.city'] }];
  const { required, properties } = listTool(actorWith(fields, root)).inputSchema;
  expect([required, Object.keys(properties)]).toEqual([['geo.city'], ['geo-dot-city', 'waitSecs']]);
  expect(errorsOf(await reportOn(fields, root))).toMatchObject([{ rule: 'dotted-field' }]);
});

test('a description that promises another default', async () => {
  const fields = { depth: { type: 'integer', default: 4, description: 'Defaults to 8.' } };
  expect(simulateCall(actorWith(fields), {}).input).toEqual({ depth: 4 });
  expect(findingsOf(await reportOn(fields), 'default-contradicts-text')).toHaveLength(1);
});

test('a misspelled cap is accepted and sets nothing', () => {
  const { verdict, input } = simulateCall(actorWith({ maxItems: { type: 'integer' } }), { max_items: 5 });
  expect({ verdict, input }).toEqual({ verdict: 'accepted', input: { max_items: 5 } });
});

test('a forgotten role is answered about the example', async () => {
  const fields = { mode: { enum: ['pay', 'jobs'] }, roles: { editor: 'textarea', default: 'welder' } };
  const report = await reportOn(fields, { required: ['mode'] });
  const [finding] = findingsOf(report, 'silent-subject');
  expect(callOf(report, finding.call)).toMatchObject({
    arguments: { mode: 'pay' },
    predicted: { verdict: 'accepted', input: { mode: 'pay', roles: 'welder' } },
  });
});
