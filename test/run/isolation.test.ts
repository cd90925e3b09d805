import { once } from 'node:events';
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { delimiter, join } from 'node:path';
import { globSync } from 'tinyglobby';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import * as isolation from '../../src/run/runner/isolation.js';
import { folderWith } from '../support/fixtures.js';
import { factsIn, project, quick, run, runnerIn, upstream } from './actors.js';

const hasKernel = isolation.canIsolate();

function isolate(isAllowed) {
  const spy = vi.spyOn(isolation, 'canIsolate').mockReturnValue(isAllowed);
  onTestFinished(() => spy.mockRestore());
}

const contentsOf = (cwd) =>
  globSync('**', { cwd, dot: true, followSymbolicLinks: false })
    .sort()
    .map((path) => [path, readFileSync(join(cwd, path), 'utf8')]);

/** A repository whose Actor `actors/a` runs `code`, with a workspace package that node_modules links to. */
function repository(code) {
  const folder = folderWith({
    ...quick(code, { name: 'actors/a', definition: { name: 'a' } }),
    ...quick('', { name: 'actors/b', definition: { name: 'b' }, files: { 'prod.env': 'leak', 'notes.txt': 'mine' } }),
    'package.json': {},
    '.env': 'leak',
    '.envrc': 'leak',
    'actors/a/.env.local': 'leak',
    'actors/a/storage/datasets/default/000000002.json': { old: true },
    'data/seen.json': 'old',
    'cache/k': 'kept',
    'node_modules/plain/index.js': '',
    'shared/index.js': 'exports.folder = __dirname;',
  });
  symlinkSync(join(folder, 'shared'), join(folder, 'node_modules/shared'), 'junction');
  symlinkSync(join(folder, '.env'), join(folder, 'actors/a/settings'));
  return { folder, actorFolder: join(folder, 'actors/a'), before: contentsOf(folder) };
}

async function localSocket() {
  const seen = { connections: 0, path: join(folderWith(), 'socket') };
  const server = createServer((_request, response) => response.end()).on('connection', () => seen.connections++);
  await once(server.listen(seen.path), 'listening');
  onTestFinished(() => void server.close());
  return seen;
}

describe.each([false, ...(hasKernel ? [true] : [])])("with the kernel's isolation: %s", (isIsolated) => {
  beforeEach(() => isolate(isIsolated));

  test('a relative path changes only the copy, and no temporary file is left', async () => {
    const { folder, actorFolder, before } = repository(`
      fs.appendFileSync('../../data/seen.json', ' and new');
      fs.rmSync('../../cache/k');
      fs.writeFileSync(new URL('beside.txt', import.meta.url), 'new');
      return fs.readFileSync('../../data/seen.json', 'utf8');`);
    const temporary = folderWith();
    vi.stubEnv('TMPDIR', temporary);
    onTestFinished(() => vi.unstubAllEnvs());
    expect(await factsIn(actorFolder)).toMatchObject({ rows: ['old and new'], doubt: undefined });
    expect([contentsOf(folder), readdirSync(temporary)]).toEqual([before, []]);
  });

  test('a write through a link is refused, and makes the run a doubt', async () => {
    const { folder, actorFolder, before } = repository(`
      const { folder } = await import('shared');
      const attempts = [
        () => fs.writeFileSync(folder + '/../data/seen.json', 'new'),
        () => fs.promises.rm('../b/notes.txt'),
        () => fs.promises.rename('../b/notes.txt', 'taken.txt'),
        () => fs.promises.open('../../node_modules/plain/index.js', 'r+'),
        () => new Promise((done, fail) => fs.createWriteStream('../b/new.txt').on('error', fail).on('open', done)),
      ];
      return (await Promise.allSettled(attempts.map(async (attempt) => attempt()))).map(({ status }) => status);`);
    const { rows, doubt } = await factsIn(actorFolder);
    expect([rows[0], doubt.code]).toEqual([Array(5).fill('rejected'), 'write-refused']);
    expect(contentsOf(folder)).toEqual(before);
  });

  test('a linked package outside any repository cannot write beside itself either', async () => {
    const code = `const { folder } = await import('shared');
      try { fs.writeFileSync(folder + '/../../seen.json', 'new'); } catch {}
      return fs.readFileSync(folder + '/../../.env', 'utf8');`;
    const folder = folderWith({
      ...quick(code, { name: 'a', files: { 'node_modules/.keep': '' } }),
      'libs/shared/index.js': 'exports.folder = __dirname;',
      '.env': 'leak',
    });
    symlinkSync(join(folder, 'libs/shared'), join(folder, 'a/node_modules/shared'), 'junction');
    const before = contentsOf(folder);
    expect(await factsIn(join(folder, 'a'))).toMatchObject({ rows: [''], doubt: { code: 'write-refused' } });
    expect(contentsOf(folder)).toEqual(before);
  });

  test('every env file is empty, by whichever way it is reached', async () => {
    const { actorFolder } = repository(`
      const { folder } = await import('shared');
      const files = ['.env.local', 'settings', '../../.env', '../../.envrc', '../b/prod.env', folder + '/../.env'];
      return files.map((file) => fs.readFileSync(file, 'utf8')).join('') + (await fs.promises.readFile(folder + '/../.envrc'));`);
    expect((await factsIn(actorFolder)).rows).toEqual(['']);
  });

  test('with the network off, a port and a local socket are both cut off', async () => {
    const [socket, { http, seen }] = [await localSocket(), await upstream()];
    const code = `const { get } = await import('node:http');
      await new Promise((done) => get({ socketPath: ${JSON.stringify(socket.path)}, path: '/local' }, done));
      return (await fetch('${http}/port')).status;`;
    const { status, rows, requests } = await factsIn(project(quick(code)), { upstream: 'server-error' });
    expect(status).toBe('SUCCEEDED');
    expect([rows, requests.length, socket.connections, seen.connections]).toEqual([[500], 2, 0, 0]);
  });
});

test.skipIf(!hasKernel)('the kernel holds back a program that no hook is in', async () => {
  const [socket, { http, seen }] = [await localSocket(), await upstream()];
  const program = `
    try { fs.writeFileSync('../b/notes.txt', 'changed'); } catch {}
    net.connect(${JSON.stringify(socket.path)}).on('error', () => {}).end();
    net.connect(${new URL(http).port}, '127.0.0.1').on('error', () => {}).end();
    console.log('read:' + fs.readFileSync('../b/prod.env'));`;
  const { folder, actorFolder, before } = repository(`
    const { execFileSync } = await import('node:child_process');
    return String(execFileSync(process.execPath, ['-e', ${JSON.stringify(program)}], { env: {} })).trim();`);
  expect(await factsIn(actorFolder)).toMatchObject({ rows: ['read:'], doubt: { code: 'unseen-traffic' } });
  expect([contentsOf(folder), socket.connections, seen.connections]).toEqual([before, 0, 0]);
});

test('where the kernel cannot isolate, the output says what is not held back, and a browser is not started', async () => {
  const files = { 'package.json': { main: 'main.mjs', dependencies: { playwright: '1' } } };
  const folder = project(quick('return input;'), quick('', { name: 'browser', files }));
  writeFileSync(join(folder, 'unshare'), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
  const { targets, stderr } = await run(folder, ['--max-runs', '2'], { PATH: folder + delimiter + process.env.PATH });
  expect(stderr).toMatch(/cannot isolate.*a program that an Actor starts.*env files.*local sockets/);
  expect(targets.browser.undetermined).toMatch(/not run.*cannot be cut off from playwright/);
  await expect(runnerIn(join(folder, 'browser'), { network: 'record' })).rejects.toThrow(/traffic of playwright/);
});
