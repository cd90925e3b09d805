import { writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join, sep } from 'node:path';
import * as fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { FileError } from '../../src/json/document.js';
import { serversInFile } from '../../src/live/connection/servers-file.js';
import { folderWith } from '../support/fixtures.js';

const variable = (name) => `\${${name}}`;
afterEach(() => vi.unstubAllEnvs());

test.each([
  ['.vscode/mcp.json', 'servers'],
  ['.cursor/mcp.json', 'mcpServers'],
])('%s is read as its editor reads it', (file, key) => {
  vi.stubEnv('EMPTY', '');
  const names = ['workspaceFolder', 'workspaceFolderBasename', 'userHome', '/', 'env:EMPTY', 'EMPTY:-else'];
  const notes = {
    command: 'node',
    args: [...names.map(variable), 8080],
    envFile: `${variable('workspaceFolder')}/.env`,
    env: { B: 'inline', GONE: null },
  };
  const folder = folderWith({ [file]: { [key]: { notes } }, '.env': '\ufeffA="from file"\r\n# note\r\nB=file\r\n' });
  expect(serversInFile(join(folder, file))).toEqual([
    {
      name: 'notes',
      command: 'node',
      args: [folder, basename(folder), homedir(), sep, '', 'else', '8080'],
      env: { A: 'from file', B: 'inline' },
      cwd: folder,
    },
  ]);
});

test('an input comes from the environment, or is its default', () => {
  const servers = { a: { url: variable('input:site'), headers: { 'X-Key': variable('input:api-key') } } };
  const folder = folderWith({ 'mcp.json': { inputs: [{ id: 'site', default: 'http://a' }], servers } });
  expect(() => serversInFile(join(folder, 'mcp.json'))).toThrow(/mcp\.json:\d+:\d+: .* set API_KEY instead/);
  vi.stubEnv('API_KEY', 'k');
  expect(serversInFile(join(folder, 'mcp.json'))).toEqual([{ name: 'a', url: 'http://a', headers: { 'X-Key': 'k' } }]);
});

test('with no name, every server that is not disabled is read, and a bad one spoils no other', () => {
  const mcpServers = {
    a: { command: 'a' },
    off: { command: 'b', disabled: true },
    bad: { command: 'c', envFile: 'no' },
  };
  const file = join(folderWith({ '.mcp.json': { mcpServers } }), '.mcp.json');
  expect(serversInFile(file)).toMatchObject([{ command: 'a' }, { name: 'bad', error: expect.any(FileError) }]);
  expect(serversInFile(file, 'off')).toMatchObject([{ command: 'b' }]);
});

test('any file gives usable addresses, or an error with a place', async () => {
  const folder = folderWith({});
  const file = join(folder, 'mcp.json');
  const piece = fc.constantFrom(
    '${',
    '}',
    'env:',
    'input:',
    ':-',
    'userHome',
    'constructor',
    'PATH',
    '.env',
    '\0',
    'x',
  );
  const pieces = fc.array(piece, { maxLength: 5 }).map((pieces) => pieces.join(''));
  const text = fc.oneof(pieces, fc.constantFrom('node', variable('input:x'), variable('userHome')));
  const name = fc.constantFrom('a', '', '__proto__', 'constructor', 'a.b');
  const junk = fc.jsonValue({ maxDepth: 1 });
  const mostly = (usual) => fc.oneof({ arbitrary: usual, weight: 12 }, { arbitrary: junk, weight: 1 });
  const named = (value) => fc.array(fc.tuple(name, value), { minLength: 1, maxLength: 3 }).map(Object.fromEntries);
  const [one, many] = [mostly(text), mostly(named(mostly(text)))];
  const keys = {
    command: one,
    url: one,
    cwd: one,
    envFile: fc.oneof(one, fc.constant('.env')),
    args: mostly(fc.array(one)),
    env: many,
    headers: many,
  };
  const servers = mostly(named(mostly(fc.record(keys, { requiredKeys: [] }))));
  const input = fc.record({ id: fc.constant('x'), default: one });
  const config = fc.record({ servers, inputs: mostly(fc.array(mostly(input))) });
  const envText = fc.string({ unit: fc.constantFrom('A=', 'B', '=', '"', "'", '#', '\n', ' ', '\0', 'export ') });
  let usable = 0;
  await fc.assert(
    fc.property(config, envText, fc.option(fc.nat(200), { freq: 2 }), (value, saved, cut) => {
      writeFileSync(join(folder, '.env'), saved);
      writeFileSync(file, JSON.stringify(value).slice(0, cut ?? undefined));
      let found = [];
      try {
        found = serversInFile(file);
      } catch (error) {
        found = [{ error }];
      }
      for (const { error, command, url, cwd = '', args = [], env = {}, headers = {} } of found) {
        if (error) expect(error).toBeInstanceOf(FileError);
        else usable++;
        const texts = error
          ? []
          : [command ?? url, cwd, ...args, ...Object.entries(env).flat(), ...Object.values(headers)];
        for (const text of texts) expect(text).toMatch(/^[^\0]*$/);
      }
    }),
    { numRuns: 1000 },
  );
  expect(usable).toBeGreaterThan(50);
});
