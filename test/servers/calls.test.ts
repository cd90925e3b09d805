import { tmpdir } from 'node:os';
import { dirname, isAbsolute } from 'node:path';
import { describe, expect, test } from 'vitest';
import { live } from '../../src/index.js';
import { programServer } from '../live/support.js';
import { checkServer, checkTool, fails, json, says, text, tool, unmarked, verdictsOf } from './support.js';

const needing = (name, field, more = {}) => tool(name, { [field]: text }, { required: [field] }, more);

describe('the calls that matter', () => {
  test('an optional field that the code needs is to blame, and not the made-up query', async () => {
    const listed = tool('search', { query: text, tags: { type: 'array', items: text } }, { required: ['query'] });
    const target = await checkTool(listed, ({ query, tags }) =>
      query ? says(`Tagged ${tags.join()}`) : fails('query is required'),
    );
    expect(target.findings.filter(({ severity }) => severity === 'error')).toMatchObject([
      { rule: 'listed-call-fails', field: 'tags' },
    ]);
  });

  test('each choice', async () => {
    const listed = tool('list', { by: { ...text, enum: ['title', 'date', 'size'] } });
    const { findings } = await checkTool(listed, ({ by }) =>
      by === 'size' ? fails('Unsupported sort: size') : json([1]),
    );
    expect(findings).toMatchObject([{ rule: 'listed-call-fails', severity: 'error', call: 'choice:by:size' }]);
  });

  test('each optional field', async () => {
    const target = await checkTool(tool('list', { since: text }), ({ since }) => json([since ? since.getTime() : 1]));
    expect(verdictsOf(target)).toEqual(['error tool-crashes']);
  });

  test('the listed bounds', async () => {
    const listed = tool('list', { limit: { type: 'integer', minimum: 1, maximum: 500 } });
    const { findings } = await checkTool(listed, ({ limit }) =>
      limit > 100 ? fails('limit must be 100 or less') : json([1]),
    );
    expect(findings).toMatchObject([{ rule: 'listed-call-fails', severity: 'error', call: 'bound:limit:maximum' }]);
  });

  test.each([{}, unmarked])('the example in a description, with the hints %j', async (hints) => {
    const zone = { ...text, description: 'IANA name, e.g. Asia/Shanghai' };
    const listed = tool('now', { zone }, { required: ['zone'] }, hints);
    const call = (args) => (args.zone === 'Asia/Shanghai' ? says('Noon') : fails('Invalid zone'));
    const target = await checkTool(listed, call, { tools: ['*'] });
    expect([target.depth, verdictsOf(target)]).toEqual(['live', []]);
    expect(target.calls.find(({ id }) => id === 'minimal').arguments).toEqual({ zone: 'Asia/Shanghai' });
  });

  const errorsOf = (target) => verdictsOf(target).filter((verdict) => verdict.startsWith('error'));

  test('a made-up file that is not found is no error, although a fuller call ignores it', async () => {
    const listed = tool('get', { file: text, rows: { type: 'array', items: text } });
    const call = ({ file, rows }) => (rows || !file ? json([1]) : fails(`ENOENT: no such file, open '${file}'`));
    expect(errorsOf(await checkTool(listed, call))).toEqual([]);
  });

  test('a failure that the descriptions foretell is no error', async () => {
    const call = ({ action, second, theme }) =>
      theme === 'dark'
        ? fails('Unsupported theme: dark')
        : action && !second
          ? fails('second is required for diff')
          : json([1]);
    const theme = { ...text, enum: ['light', 'dark'], description: 'Light only; dark is unsupported.' };
    const diff = { action: { ...text, enum: ['diff'] }, second: { ...text, description: 'Only for diff.' } };
    expect(errorsOf(await checkTool(tool('get', { theme }), call))).toEqual([]);
    expect(errorsOf(await checkTool(tool('get', diff, { required: ['action'] }), call))).toEqual([]);
  });

  test('a union of 2,500 constants is valid', async () => {
    const oneOf = Array.from({ length: 2500 }, (_, at) => ({ const: `c${at}` }));
    expect(verdictsOf(await checkTool(tool('pick', { code: { oneOf } }), () => says('Fine.')))).toEqual([]);
  });

  test('the default plan reaches every call of a large server', async () => {
    const tools = Array.from({ length: 40 }, (_, at) => tool(`get_${at}`, { q: text }));
    const { report, sent } = await checkServer(tools, () => says('Fine.'));
    expect(sent.length).toBeGreaterThan(120);
    expect(report.targets.filter(({ depth, callsLeftOut }) => depth !== 'live' || callsLeftOut)).toEqual([]);
  });

  test('a failure that an earlier call caused is no error', async () => {
    const listed = tool('create_tag', { color: { ...text, enum: ['red', 'blue'] } }, {}, unmarked);
    let count = 0;
    const call = () => (count++ === 0 ? says('Made.') : fails('Invalid input: that tag is there already'));
    expect(errorsOf(await checkTool(listed, call, { tools: ['*'] }))).toEqual([]);
  });
});

describe('ids', () => {
  const get = (args) => (args.note_id === 'n-71' ? says('Milk.') : fails(`No note ${args.note_id}`));

  test.each([
    json({ notes: [{ id: 'n-71', title: 'Milk', owner: { id: 'u-1' } }] }),
    says('# Notes\n- **Milk** (ID: n-71)'),
    says('n-71\nn-72'),
  ])('come from a list, whichever is listed first: %j', async (list) => {
    const tools = [needing('get_note', 'note_id'), tool('list_notes')];
    const { first } = await checkServer(tools, (args, name) => (name === 'list_notes' ? list : get(args)));
    expect([first.depth, first.undetermined, verdictsOf(first)]).toEqual(['live', undefined, []]);
  });

  test('come from an error that lists them', async () => {
    const call = ({ note_id }) =>
      note_id === 'n-71' ? says('Milk.') : fails('Not found. Available notes: n-71, n-72');
    expect((await checkTool(needing('get_note', 'note_id'), call)).depth).toBe('live');
  });

  test("of the user's own data never go to a tool that writes, and those of a new thing do", async () => {
    const tools = ['update_note', 'delete_note'].map((name) => needing(name, 'note_id', unmarked));
    tools.push(tool('list_notes'), needing('create_note', 'title', unmarked));
    const answers = { list_notes: json([{ id: 'n-71' }]), create_note: json({ id: 'n-99', parent: { id: 'n-71' } }) };
    const call = (args, name) =>
      answers[name] ?? (args.note_id === 'n-99' ? says('Done.') : fails('Not found. Available notes: n-71'));
    const { named, sent } = await checkServer(tools, call, { tools: ['*'] });
    expect(JSON.stringify(sent)).not.toContain('n-71');
    expect([named('update_note').depth, named('delete_note').depth]).toEqual(['live', 'live']);
  });
});

test.each([
  ['a whole list', json([{ id: 'n-71' }, { id: 'n-99' }])],
  ['the id that it was sent', json({ note_id: 'n-71' })],
])('a creating tool that returns %s has made none of those ids', async (_, answer) => {
  const tools = ['add_to_note', 'delete_note'].map((name) => needing(name, 'note_id', unmarked));
  const config = { targets: { add_to_note: { samples: { note_id: 'n-71' } } } };
  const call = (args, name) => (name === 'add_to_note' && args.note_id === 'n-71' ? answer : fails('Not found'));
  const { sentTo } = await checkServer(tools, call, { tools: ['*'], config });
  expect(JSON.stringify(sentTo('delete_note'))).toMatch(/^(?!.*n-71).*example/);
});

describe('a made-up value that is not taken', () => {
  const firstOf = ({ calls }) => calls.find(({ id }) => id === 'minimal').arguments;

  test.each([
    ['at', "Invalid timezone: 'example'", 'Europe/London'],
    ['target', "Ref 'example' did not resolve", 'HEAD'],
    ['start', 'Invalid start. Expected HH:MM', '12:00'],
    ['file', 'The file must be a .xlsx workbook', 'example.xlsx'],
    ['page', 'No page example. There are:\n- intro\n- usage', 'intro'],
  ])('is remade from the error: %s, %j', async (name, error, wanted) => {
    const target = await checkTool(needing('get', name), (args) => (args[name] === wanted ? json([1]) : fails(error)));
    expect([target.undetermined, firstOf(target)]).toEqual([undefined, { [name]: wanted }]);
  });

  test('is not remade into a real-looking key for a tool that writes', async () => {
    const call = ({ key }) => fails(`No such location '${key}'`);
    const { sent } = await checkServer([needing('delete_record', 'key', unmarked)], call, { tools: ['delete_record'] });
    expect(JSON.stringify(sent)).toContain('example');
    expect(JSON.stringify(sent)).not.toContain('London');
  });

  test('is a path only where the head of its name says so', async () => {
    const { sent } = await checkServer([needing('get', 'source_sheet')], () => fails('Nothing of that name'));
    expect(JSON.stringify(sent)).not.toMatch(/\.md/);
  });

  test("becomes an absolute path that is not the user's, and then goes to the other tools", async () => {
    const made = new Set();
    const call = ({ filepath = '' }, name) => {
      if (!isAbsolute(filepath)) return fails('Must be an absolute path');
      if (name === 'create_book') made.add(filepath);
      return made.has(filepath) ? says('Done.') : fails('No such book');
    };
    const tools = ['rename_book', 'create_book'].map((name) => needing(name, 'filepath', unmarked));
    const { report } = await checkServer(tools, call, { tools: ['*'] });
    expect(report.targets.map(({ undetermined }) => undetermined)).toEqual([undefined, undefined]);
    expect(new Set([...made].map(dirname))).toEqual(new Set([tmpdir()]));
  });

  test('is no pass where an answer that is no error turns it down', async () => {
    const call = ({ kind }) => says(kind === 'local' ? 'main' : `Invalid kind: ${kind}`);
    expect((await checkTool(needing('branches', 'kind'), call)).doubt).toMatchObject({ code: 'made-up-value' });
    const kind = { ...text, description: "Local ones ('local') or all ('all')." };
    const described = await checkTool(tool('branches', { kind }, { required: ['kind'] }), call);
    expect([described.doubt, firstOf(described)]).toEqual([undefined, { kind: 'local' }]);
    expect(described.calls.filter(({ doubt }) => doubt)).toEqual([]);
    expect((await checkTool(needing('validate', 'kind'), call)).doubt).toBeUndefined();
  });

  test('gives way to what a long "not found" lists', async () => {
    const list = `Available:\n${'- intro\n'.repeat(50)}`;
    const call = ({ page }) => says(page === 'intro' ? 'Welcome.' : `Page "${page}" not found.\n${list}`);
    expect(firstOf(await checkTool(needing('docs', 'page'), call))).toEqual({ page: 'intro' });
  });
});

describe('a blank path', () => {
  const blanksTo = async (listed, options = {}) => {
    const { sent } = await checkServer([listed], () => says('Done.'), { tools: ['*'], ...options });
    return sent.flatMap(({ args = {} }) => Object.keys(args).filter((name) => String(args[name]).trim() === ''));
  };
  const fields = {
    repo_path: text,
    files: { type: 'array', items: text },
    where: { ...text, description: 'The folder to work in.' },
    message: text,
  };
  const commit = (hints) => tool('commit', fields, { required: Object.keys(fields) }, hints);

  test('goes to no tool that writes, since it means the working folder', async () => {
    expect(new Set(await blanksTo(commit(unmarked), { config: { hosts: ['openai-strict'] } }))).toEqual(
      new Set(['message']),
    );
    expect(await blanksTo(commit({}))).toContain('repo_path');
  });

  test.each([{ samples: { repo_path: '' } }, { calls: [{ name: 'here', arguments: { repo_path: '' } }] }])(
    'is sent where the config asks for it: %j',
    async (settings) => {
      expect(await blanksTo(commit(unmarked), { config: { targets: { commit: settings } } })).toContain('repo_path');
    },
  );
});

describe('a first call', () => {
  test('that fails where the same call then works', async () => {
    let count = 0;
    const target = await checkTool(tool('stats'), () => (count++ === 0 ? fails('Index not loaded') : says('Fine.')));
    expect(verdictsOf(target)).toEqual(['error first-call-fails']);
  });

  const withSession = (tools, options = {}) => {
    let isOpen = false;
    const call = (_, name) => {
      isOpen ||= name === 'session_open';
      return isOpen ? json([1]) : fails('No session');
    };
    return checkServer(tools, call, options);
  };
  const pair = [tool('list_issues'), tool('session_open')];

  test.each([[pair], [pair.toReversed()]])('that needs another tool first, in either order', async (tools) => {
    const { findings } = (await withSession(tools)).named('list_issues');
    expect(findings).toMatchObject([{ rule: 'first-call-fails', severity: 'error', data: { after: 'session_open' } }]);
  });

  test('is fine where the description names that tool, or the config calls it', async () => {
    const told = tool('list_issues', {}, {}, { description: 'Call session_open first.' });
    expect(verdictsOf((await withSession([told, pair[1]])).first)).toEqual([]);
    expect(verdictsOf((await withSession(pair, { config: { setup: [{ tool: 'session_open' }] } })).first)).toEqual([]);
  });

  test('that asks for the tool which its listing names needs a set-up call, and is no error', async () => {
    const path = { ...text, description: 'By default, the one from set_folder.' };
    const tools = [tool('status', { path }), tool('set_folder', {}, {}, unmarked)];
    const { first } = await checkServer(tools, () => fails("Please specify a 'path' or use set_folder first."));
    expect([verdictsOf(first), first.doubt]).toEqual([[], { code: 'needs-setup', data: { tool: 'set_folder' } }]);
  });

  test('about some data may depend on what other tools do to it', async () => {
    let isDone = false;
    const call = (_, name) => {
      isDone ||= name === 'finish_task';
      return isDone ? says('Fine.') : fails('Not all tasks are done');
    };
    const tools = ['approve_request', 'finish_task'].map((name) => needing(name, 'id', unmarked));
    const { first } = await checkServer(tools, call, { tools: ['*'] });
    expect([first.depth, verdictsOf(first)]).toEqual(['live', ['warning listing-overstates']]);
  });

  test('that only an earlier reader had made work', async () => {
    const server = programServer(
      [tool('list_teams'), tool('list_issues')],
      `({ params }, answer) => {
        globalThis.isWarm ||= params?.name === 'list_teams';
        return params?.name === 'list_issues' && !isWarm && answer(${JSON.stringify(fails('No team'))});
      }`,
    );
    const { targets } = await live(server, { call: 'all' });
    expect(targets[1].findings).toMatchObject([{ rule: 'first-call-fails', data: { after: 'list_teams' } }]);
  });
});

describe('the config', () => {
  const tools = [
    tool('get_note', { id: { type: 'integer' } }, { required: ['id'] }),
    needing('put', 'title', unmarked),
  ];
  const notes = ({ id, title }, name) =>
    name === 'put' ? json({ note: { id: 4711, title } }) : id === 4711 ? json({ title: 'Milk' }) : fails('Not found');
  const create = { arguments: { title: 'Milk' }, capture: { note: '/note/id' } };
  const readBack = (title) => ({
    samples: { id: '{{note}}' },
    calls: [{ name: 'read back', arguments: { id: '{{note}}' }, assert: { equals: { '/title': title } } }],
  });
  const withSetup = (title, call = {}) =>
    checkServer(tools, notes, {
      config: { setup: [{ tool: 'put', ...create, ...call }], targets: { get_note: readBack(title) } },
    });

  test('creates in a set-up call, then gets', async () => {
    const { first, sentTo } = await withSetup('Milk');
    expect([first.depth, verdictsOf(first), sentTo('put')]).toEqual(['live', [], [{ title: 'Milk' }]]);
    expect((await withSetup('Tea')).first.findings).toMatchObject([
      { rule: 'assertion-fails', message: expect.stringContaining('"/title" should be "Tea", and is "Milk"') },
    ]);
  });

  test("captures from one tool's call for another, if that tool may be called", async () => {
    const calls = [{ name: 'create', ...create, assert: { contains: 'Milk', schema: { required: ['note'] } } }];
    const config = { targets: { put: { calls }, get_note: readBack('Milk') } };
    const { first } = await checkServer(tools, notes, { config, tools: ['put'] });
    expect([first.depth, verdictsOf(first)]).toEqual(['live', []]);
    expect((await checkServer(tools, notes, { config })).first.undetermined).toContain(
      '{{note}}, which no call captured',
    );
  });

  test('a set-up call that goes wrong stops the plan', async () => {
    const { report, sentTo } = await withSetup('Milk', { capture: { note: { pattern: 'key=(\\d+)' } } });
    expect([report.targets.at(-1).doubt.code, sentTo('get_note')]).toEqual(['setup-fails', []]);
    await expect(withSetup('Milk', { tool: 'putt' })).rejects.toThrow('Did you mean "put"?');
  });

  test("a call's expectation is compared with what the server does", async () => {
    const verdicts = async (expected, answer) => {
      const config = { targets: { get: { calls: [{ name: 'odd', arguments: { q: 'odd' }, expect: expected }] } } };
      return verdictsOf(
        await checkTool(tool('get', { q: text }), ({ q }) => (q === 'odd' ? answer : json([1])), { config }),
      );
    };
    expect(await verdicts('rejected-by-server', fails('Invalid q'))).toEqual([]);
    expect(await verdicts('accepted', fails('q.split is not a function'))).toContain('error unexpected-verdict');
  });
});

describe('consent', () => {
  const wipe = tool('delete_all', {}, {}, { annotations: { readOnlyHint: true, destructiveHint: true } });

  test('a tool that is marked destructive is called only by its own name', async () => {
    const starred = await checkServer([wipe, tool('get')], () => says('Fine.'), { tools: ['*'] });
    expect([starred.sentTo('delete_all'), verdictsOf(starred.first)]).toEqual([[], ['warning unclear-listing']]);
    expect((await checkServer([wipe], () => says('Fine.'), { tools: ['delete_all'] })).sent).not.toEqual([]);
  });

  test('where nothing is marked read-only, the report says which flag to add', async () => {
    const { report, sent } = await checkServer([tool('get', {}, {}, unmarked)], () => says('Fine.'));
    expect([sent, report.targets.at(-1).undetermined]).toEqual([[], expect.stringContaining("--tool '*'")]);
  });
});
