import { describe, expect, test } from 'vitest';
import { live } from '../../src/index.js';
import { rulesOf, says, scriptedServer, tool } from './support.js';

const text = { type: 'string' };
const refuses = (message) => ({ error: { code: -32602, message } });
const fails = (message) => says(message, { isError: true });

async function replay(listed, call, options = {}, revision = undefined) {
  const server = await scriptedServer({ tools: [listed], call, revision });
  return (await live(server, { call: 'all', ...options })).targets[0];
}
const observedOf = ({ calls }, id) => calls.find((call) => call.id === id).observed;

describe('findings', () => {
  test.each([refuses, fails])('a field that is needed and not listed as required', async (refusal) => {
    const target = await replay(tool('greet', { surname: text }), (args) =>
      args?.surname === undefined ? refusal('Missing required argument: surname') : says('Hello.'),
    );
    expect(target.findings.filter(({ severity }) => severity === 'error')).toMatchObject([
      { rule: 'listed-call-fails', field: 'surname', call: 'empty' },
    ]);
  });

  test('no properties, and a handler that wants one of two shapes', async () => {
    const target = await replay(tool('find'), () => fails('Provide either an id or a slug.'));
    expect(rulesOf(target)).toEqual(['listed-call-fails']);
  });

  test.each([
    fails('This tool requires Docker to be running.'),
    fails('No project is open. You need to open a project first.'),
    fails('Database file is missing: /var/db.sqlite'),
  ])('%j is no fault of the listing', async (answer) => {
    const target = await replay(tool('build'), () => answer);
    expect([rulesOf(target), target.undetermined]).toEqual([[], expect.stringContaining('not for its arguments')]);
  });

  test('a 401 is called a 401', async () => {
    const target = await replay(tool('build'), () => refuses('Unauthorized: API key missing'));
    expect([rulesOf(target), target.doubt]).toMatchObject([[], { code: 'unauthorized', data: { status: 401 } }]);
  });

  test('a made-up value that is not found blames no other field', async () => {
    const listed = tool('get', { id: text, user: text }, { required: ['id'] });
    expect(rulesOf(await replay(listed, () => refuses('User not found')))).toEqual([]);
  });

  test('an answer whose text nests without end is an answer', async () => {
    const target = await replay(tool('get'), () => says('['.repeat(5000) + ']'.repeat(5000)));
    expect(observedOf(target, 'empty').outcome).toBe('succeeded');
  });

  test('a schema that refers to itself without end cannot be judged', async () => {
    const target = await replay(tool('get', {}, { $ref: '' }), () => says('Fine.'));
    expect(target.undetermined).toContain('refers to itself');
  });

  test('{} works and no arguments is refused', async () => {
    const target = await replay(tool('ping'), (args) => (args ? says('Up.') : refuses('Expected object')));
    expect(target.findings).toMatchObject([
      { rule: 'arguments-key-required', severity: 'warning', call: 'no-arguments' },
    ]);
  });

  test('a required field that the server does without', async () => {
    const listed = tool('list', { sort: { ...text, default: 'asc' } }, { required: ['sort'] });
    expect(rulesOf(await replay(listed, () => says('[{"id":1}]')))).toEqual(['listing-overstates']);
    expect(rulesOf(await replay(listed, (args) => (args?.sort ? says('[1]') : says('You must give a sort.'))))).toEqual(
      [],
    );
  });

  test('a blank filter that empties the answer, unless the answer says why', async () => {
    const listed = tool('events', { after: text });
    const answering = (nothing) => (args) => says(args?.after === '' ? nothing : '[{"id":1}]');
    expect((await replay(listed, answering('[]'))).findings).toMatchObject([{ rule: 'empty-success', field: 'after' }]);
    expect(rulesOf(await replay(listed, answering('No events come after an empty cursor.')))).toEqual([]);
  });

  test.each([
    'Error: 401 from upstream',
    '{"error":"quota exceeded"}',
    'Failed to fetch the page',
    '{"success":false,"message":"401 Unauthorized from upstream"}',
    `Error: 401\n${'    at handle (/srv/app/node_modules/framework/lib/router.js:10:5)\n'.repeat(20)}`,
    '❌ TypeError: x is null',
  ])('a success that reads %s', async (answer) =>
    expect(rulesOf(await replay(tool('get'), () => says(answer)))).toEqual(['swallowed-failure']),
  );

  test.each(['Errors in the last hour: 3', '{"error":null,"items":[1]}', '{"id":7,"error":"disk full","host":"a"}'])(
    'an answer that is only about errors: %s',
    async (answer) => expect(rulesOf(await replay(tool('get'), () => says(answer)))).toEqual([]),
  );

  test('output that breaks its schema is no refusal', async () => {
    const outputSchema = { type: 'object', properties: { n: { type: 'number' } }, additionalProperties: false };
    const listed = tool('count', {}, {}, { outputSchema });
    const textOnly = await replay(listed, () => says('No results were found.'));
    const extraKey = await replay(listed, () => says('{"n":1,"x":2}', { structuredContent: { n: 1, x: 2 } }));
    const ownCheck = await replay(listed, () => fails('MCP error -32602: Output validation error: n must be a number'));
    for (const target of [textOnly, extraKey, ownCheck]) expect(rulesOf(target)).toEqual(['output-mismatch']);
    expect(observedOf(extraKey, 'empty').outcome).toBe('succeeded');
    expect(rulesOf(await replay(listed, () => says('{"n":1}', { structuredContent: { n: 1 } })))).toEqual([]);
  });

  test('a bad tool does not cost the others their check', async () => {
    const tools = [
      tool('dangling', {}, {}, { outputSchema: { type: 'object', properties: { a: { $ref: '#/$defs/gone' } } } }),
      tool('unknown', {}, {}, { outputSchema: { type: 'unknown' } }),
      null,
      tool('fine'),
      tool('fine', { other: text }),
    ];
    const { targets } = await live(await scriptedServer({ tools }));
    expect(targets.map((target) => [...new Set(rulesOf(target))].join())).toEqual([
      'invalid-schema',
      'invalid-schema',
      'invalid-schema',
      '',
      'invalid-schema',
    ]);
  });

  test('an answer that only the text holds', async () => {
    const config = { hosts: ['codex', 'gemini-cli'] };
    const answer = says('Lisbon is sunny, 21 degrees.', { structuredContent: { status: 'ok' } });
    const { findings } = await replay(tool('weather'), () => answer, { config });
    expect(findings.map(({ rule, host }) => [rule, host])).toEqual([['host-hides', 'codex']]);
  });

  test('-32602 for bad arguments is a warning only from 2025-11-25 on', async () => {
    const listed = tool('get', { id: text }, { required: ['id'] });
    const call = (args) => (args?.id === undefined ? refuses('id is required') : says('Found.'));
    expect(rulesOf(await replay(listed, call, {}, '2025-06-18'))).toEqual([]);
    expect(rulesOf(await replay(listed, call, {}, '2025-11-25'))).toEqual(['refusal-not-shown']);
  });

  test.each([refuses, fails])('a made-up value that is not found is no broken contract', async (refusal) => {
    const listed = tool('issue', { id: text }, { required: ['id'] });
    const call = (args) => (args?.id === 'real' ? says('Found.') : refusal(`Invalid id: ${args?.id} was not found`));
    const guessed = await replay(listed, call);
    expect(rulesOf(guessed)).toEqual([]);
    expect(guessed.undetermined).toContain('samples');
    const told = await replay(listed, call, { config: { targets: { issue: { samples: { id: 'real' } } } } });
    expect([rulesOf(told), told.undetermined]).toEqual([[], undefined]);
  });

  test("Apify's behaviour is not assumed of another server", async () => {
    const listed = tool(
      'a',
      { waitSecs: { type: 'integer', minimum: 50, default: 60 }, 'a.b': text },
      { required: ['waitSecs'] },
    );
    const { targets } = await live(await scriptedServer({ tools: [listed] }));
    expect(rulesOf(targets[0])).toEqual([]);
    expect(targets[0].calls.some(({ predicted }) => predicted)).toBe(false);
  });
});

test.each([
  ['refused', refuses('bad')],
  ['refused', fails('Input validation error: "q" is required')],
  ['failed', fails('The upstream answered 503')],
  ['failed', { error: { code: -32603, message: 'Internal error' } }],
  ['needs-input', { result: { resultType: 'input_required', requestState: 'x' } }],
  ['needs-input', { error: { code: -32042, message: 'Open this URL first' } }],
  ['still-running', { result: { resultType: 'task', taskId: 't' } }],
  ['transport-failed', { result: { resultType: 'novel' } }],
  ['succeeded', says('42')],
  ['succeeded', says('{"status":"ok"}')],
  ['succeeded', { result: { content: [{ type: 'image', data: '', mimeType: 'image/png' }] } }],
  ['empty', { result: { content: [] } }],
  ['empty', says('{"items":[],"total":0,"nextCursor":null}')],
])('the outcome is %s for %j', async (outcome, answer) => {
  expect(observedOf(await replay(tool('get'), () => answer), 'empty').outcome).toBe(outcome);
});

describe('consent', () => {
  const tools = [tool('read', { q: text }), tool('wipe', {}, {}, { annotations: undefined })];

  test('with no --call, nothing is called, and the plan is in the report', async () => {
    const server = await scriptedServer({ tools });
    const { targets } = await live(server, { tools: ['wipe'] });
    expect(server.calls()).toEqual([]);
    expect(targets.map(({ calls }) => calls.some(({ planned }) => planned))).toEqual([true, true]);
  });

  test('a tool that is not declared read-only is called only when named', async () => {
    const server = await scriptedServer({ tools });
    const called = () => new Set(server.calls().map(({ params }) => params.name));
    await live(server, { call: 'all' });
    expect(called()).toEqual(new Set(['read']));
    await live(server, { call: 'all', tools: ['wipe'] });
    expect(called()).toEqual(new Set(['read', 'wipe']));
    await expect(live(server, { call: 'all', tools: ['wipee'] })).rejects.toThrow('Did you mean "wipe"?');
  });

  test('the limit on calls falls evenly on the tools', async () => {
    const server = await scriptedServer({ tools: ['a', 'b', 'c'].map((name) => tool(name, { q: text })) });
    await live(server, { call: 'all', maxCalls: 3 });
    expect(server.calls().map(({ params }) => params.name)).toEqual(['a', 'b', 'c']);
  });

  test('only Apify has calls that are known to be refused', async () => {
    await expect(live(await scriptedServer({ tools }), { call: 'rejected' })).rejects.toThrow('--apify or --local');
  });
});
