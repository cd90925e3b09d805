import { join, resolve } from 'node:path';
import { Ajv } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import formats from 'ajv-formats';
import { expect, test } from 'vitest';
import { check, live, loadTargets } from '../../src/index.js';
import { folderWith } from '../support/fixtures.js';
import { rulesOf } from './support.js';

const program = (name, ...args) => ({ command: process.execPath, args: [resolve('node_modules/.bin', name), ...args] });
const callOf = ({ calls }, id) => calls.find((call) => call.id === id);

function isValid({ inputSchema: { $schema, ...schema } }, args) {
  const ajv = new (/draft-07/.test($schema) ? Ajv : Ajv2020)({ strict: false, logger: false });
  return args !== undefined && formats(ajv).validate(schema, args);
}

test('the tools of seven real servers get a valid minimal call, live and from a saved listing', async () => {
  const servers = [
    program('mcp-server-everything'),
    program('mcp-server-filesystem', folderWith()),
    program('mcp-server-memory'),
    program('mcp-server-sequential-thinking'),
    program('mcp-server-github'),
    program('notion-mcp-server'),
    program('playwright-mcp'),
  ];
  const targets = [];
  for (const server of servers) targets.push(...(await live(server)).targets);
  const invalid = targets.filter((target) => !isValid(target.tool, callOf(target, 'minimal').arguments));
  console.log(`${targets.length - invalid.length} of ${targets.length} tools get a valid minimal call`);
  expect(targets.length).toBeGreaterThan(100);
  expect(invalid.map(({ name }) => name)).toEqual([]);
  expect(targets.flatMap((target) => rulesOf(target, 'error'))).toEqual([]);

  const tools = targets.slice(0, 30).map(({ tool }) => tool);
  const saved = {
    'list.json': tools,
    'page.json': { tools },
    'reply.json': { jsonrpc: '2.0', id: 1, result: { tools } },
  };
  const folder = folderWith(saved);
  const minimalCalls = (reports) => reports.map((target) => callOf(target, 'minimal').arguments);
  for (const name of Object.keys(saved)) {
    const report = await check(await loadTargets(join(folder, name)));
    expect(minimalCalls(report.targets)).toEqual(minimalCalls(targets.slice(0, 30)));
  }
});

test('servers that work on local files are called, and get no false error', async () => {
  const folder = folderWith({ 'a.txt': 'hello' });
  const file = join(folder, 'a.txt');
  const config = {
    targets: { '*': { samples: { path: folder, paths: [file] } }, 'read_*': { samples: { path: file } } },
  };
  const files = await live(program('mcp-server-filesystem', folder), { call: 'all', config });
  const memory = await live(
    { ...program('mcp-server-memory'), env: { MEMORY_FILE_PATH: join(folder, 'memory.jsonl') } },
    { call: 'all', tools: ['*'] },
  );
  const called = [...files.targets, ...memory.targets].filter((target) => callOf(target, 'minimal').observed);
  expect(called.length).toBeGreaterThan(15);
  expect(called.flatMap((target) => rulesOf(target, 'error'))).toEqual([]);
  expect(
    callOf(
      called.find(({ name }) => name === 'read_text_file'),
      'minimal',
    ).observed.message,
  ).toBe('hello');
});

test('a question and a task of server-everything', async () => {
  const server = program('mcp-server-everything');
  const named = ['trigger-elicitation-request', 'simulate-research-query'];
  const { targets } = await live(server, {
    call: 'all',
    tools: named,
    maxCalls: 22,
    config: { targets: { '*': { samples: { duration: 0.1 } } } },
  });
  const outcomes = named.map(
    (name) =>
      callOf(
        targets.find((target) => target.name === name),
        'minimal',
      ).observed.outcome,
  );
  expect(outcomes).toEqual(['needs-input', 'succeeded']);
});
