import { describe, expect, test } from 'vitest';
import { live } from '../../src/index.js';
import { programServer } from '../live/support.js';
import { checkTool, fails, json, says, text, tool, verdictsOf } from './support.js';

const blocks = (...content) => ({ result: { content } });
const base64 = (bytes) => Buffer.from(bytes, 'latin1').toString('base64');
const [PNG, JPEG] = [base64('\x89PNG\r\n\x1a\n'), base64('\xff\xd8\xff\xe0')];
const outputSchema = { type: 'object', properties: { hits: { type: 'array' } }, required: ['hits'] };
const answering = (answer, listed = tool('stats')) => checkTool(listed, () => answer);

describe('a crash', () => {
  test.each([fails('computeStats is not defined'), { error: { code: -32603, message: 'rows.map is not a function' } }])(
    '%j',
    async (answer) => expect(verdictsOf(await answering(answer))).toEqual(['error tool-crashes']),
  );

  test('that ends the process, and the next tool is still called', async () => {
    const server = programServer(
      [tool('bad'), tool('good')],
      '({ params }) => params?.name === "bad" && process.exit(3)',
    );
    const [bad, good] = (await live(server, { call: 'all' })).targets;
    expect([verdictsOf(bad), bad.undetermined, good.depth]).toEqual([['error tool-crashes'], undefined, 'live']);
  });
});

test.each([
  ['"content.0.text" is wrong', blocks({ type: 'text', text: { a: 1 } })],
  ['has the type "json"', blocks({ type: 'json', json: { a: 1 } })],
  ['"content.0.mimeType" is missing', blocks({ type: 'image', data: PNG })],
  ['"content.0.data" is wrong', blocks({ type: 'image', data: `data:image/png;base64,${PNG}`, mimeType: 'image/png' })],
  ['is really image/jpeg', blocks({ type: 'image', data: JPEG, mimeType: 'image/png' })],
  [
    'not of that type',
    blocks({ type: 'resource', resource: { uri: 'a:b', blob: 'aGk=', mimeType: 'application/pdf' } }),
  ],
  ['"content" is wrong', { result: { content: 'Fine.' } }],
  ['"structuredContent" is wrong', says('[1]', { structuredContent: [1] })],
  ['not a JSON-RPC response', { result: 'Fine.' }],
  ['own SDK turned it down', { error: { code: -32602, message: 'Invalid tools/call result: bad text' } }],
])('a malformed result: %s', async (words, answer) => {
  const { findings } = await answering(answer);
  expect(findings).toMatchObject([
    { rule: 'malformed-result', severity: 'error', message: expect.stringContaining(words) },
  ]);
});

test('media of their declared type are fine', async () => {
  const images = [
    { data: PNG, mimeType: 'image/png' },
    { data: 'aGk=', mimeType: 'image/heic' },
  ];
  expect(verdictsOf(await answering(blocks(...images.map((image) => ({ type: 'image', ...image })))))).toEqual([]);
});

describe('an output schema', () => {
  const listed = tool('search', { q: { ...text, examples: ['milk'] } }, { required: ['q'] }, { outputSchema });
  const hit = says('{"hits":[1]}', { structuredContent: { hits: [1] } });
  const otherwise = (answer) => checkTool(listed, ({ q }) => (q === 'milk' ? hit : answer));

  test('binds the structured part of an error, if it has one', async () => {
    expect(verdictsOf(await otherwise(fails('No.', { structuredContent: { error: 'No.' } })))).toEqual([
      'error output-mismatch',
    ]);
    expect(verdictsOf(await otherwise(fails('No.')))).toEqual([]);
  });

  test('binds the branch that finds nothing', async () => {
    const target = await checkTool(listed, ({ q }) =>
      !q?.trim() ? fails('q is required') : q === 'milk' ? hit : says('No hits.'),
    );
    expect(verdictsOf(target)).toEqual(['error output-mismatch']);
  });

  test('needs a type at its root', async () => {
    const untyped = tool('stats', {}, {}, { outputSchema: { properties: {} } });
    expect(verdictsOf(await answering(hit, untyped))).toEqual(['error invalid-schema']);
  });
});

test.each([
  says('Internal error has occurred.', { is_error: true }),
  says('It went badly.', { _meta: { isError: true } }),
  blocks({ type: 'text', text: 'It went badly.', isError: true }),
  json({ content: [{ type: 'text', text: 'It went badly.' }], isError: true }),
  json({ errors: [{ message: 'Not allowed' }], data: null }),
  json({ statusCode: 502, message: 'Bad gateway' }),
])('a failure in disguise: %j', async (answer) => {
  expect(verdictsOf(await answering(answer))).toEqual(['error swallowed-failure']);
});

test('an error text that is merely the data is no fault', async () => {
  const line = says('Error: disk full at 03:00');
  const reader = tool('read_file', { path: text }, { required: ['path'] });
  const reading = (answer) =>
    checkTool(reader, ({ path }) => (path?.trim() ? answer(path) : fails('path is required')));
  expect(verdictsOf(await answering(line, tool('last_log_line')))).toEqual([]);
  expect(verdictsOf(await reading(() => line))).toEqual([]);
  expect(verdictsOf(await reading((path) => says(`Error: cannot open ${path}`)))).toEqual(['error swallowed-failure']);
});

test.each([
  ['NaN undefined [object Object]', true],
  ['Total: $NaN', true],
  ['Hello, undefined!', true],
  ['Due: Invalid Date', true],
  ['size?: number | undefined', false],
  ['It returns undefined when the list is empty, and `NaN` for text.', false],
])('%j is garbled: %s', async (answer, isGarbled) => {
  expect(verdictsOf(await answering(says(answer)))).toEqual(isGarbled ? ['warning garbled-result'] : []);
});

test('a result of 800 KB is too large, and an image of that size is not', async () => {
  expect(verdictsOf(await answering(says('word '.repeat(160_000))))).toEqual(['warning oversized-result']);
  const image = { type: 'image', mimeType: 'image/png', data: base64('\x89PNG'.padEnd(600_000)) };
  expect(verdictsOf(await answering(blocks(image)))).toEqual([]);
});

test.each([
  ['a list', (rows) => json(rows)],
  ['an object', (rows) => json({ total: 20, results: rows })],
  ['a block for each row', (rows) => blocks(...rows.map((row) => ({ type: 'text', text: JSON.stringify(row) })))],
  ['numbered lines', (rows) => says(rows.map(({ id }) => `${id}. Row`).join('\n'))],
])('a limit that is ignored, in %s', async (_, shape) => {
  const listed = tool('top', { top_k: { type: 'integer', default: 10 } });
  const rows = (length) => shape(Array.from({ length }, (_, at) => ({ id: at + 1 })));
  expect(verdictsOf(await checkTool(listed, () => rows(20)))).toEqual(['warning ignored-field']);
  expect(verdictsOf(await checkTool(listed, ({ top_k = 10 }) => rows(top_k)))).toEqual([]);
});

test.each([
  ['console.log("\\x1b[2JListening"); console.log(\'{"level":30}\')', 'warning protocol-noise'],
  ['process.stdout.write("Working...")', 'error protocol-noise'],
])('noise on stdout is reported once: %s', async (print, verdict) => {
  const { targets } = await live(programServer([tool('a'), tool('b')], `() => { ${print}; }`));
  expect(targets.map(verdictsOf)).toEqual([[verdict], []]);
});
