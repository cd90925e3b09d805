import { chmodSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { check, renderReport } from '../../src/index.js';
import { firstcall, firstcallJson } from '../support/cli.js';
import { actorFiles, folderWith, inputSchema } from '../support/fixtures.js';
import { inShell, UNPRIVILEGED } from '../support/shell.js';

const schema = inputSchema(
  { limit: { type: 'integer', default: 5 }, město: { default: 'Plzeň' } },
  { required: ['limit'] },
);
const SCHEMA = 'a/.actor/input_schema.json';
const schemaIn = (cwd, path = SCHEMA) => JSON.parse(readFileSync(join(cwd, path), 'utf8'));

const earlier = await check([]);
const [earlierJson, earlierHtml] = await Promise.all([renderReport(earlier, 'json'), renderReport(earlier, 'html')]);

/** The environment in which the CLI runs this code first. */
const preloading = (code) => ({
  NODE_OPTIONS: `--import ${pathToFileURL(join(folderWith({ 'p.mjs': code }), 'p.mjs'))}`,
});

describe('files as Windows saves them', () => {
  const FILES = {
    ...actorFiles('a', schema),
    'tools.json': { tools: [{ name: 't', inputSchema: { type: 'object', properties: { a: { type: 'text' } } } }] },
    'firstcall.config.json': { targets: { a: { subjects: ['město'] } } },
    'baseline.json': {
      formatVersion: 1,
      targets: [{ name: 'user/a', findings: [{ rule: 'lost-text', severity: 'note', message: '', advice: '' }] }],
    },
  };
  const saved = (encode) =>
    Object.fromEntries(Object.entries(FILES).map(([path, value]) => [path, encode(JSON.stringify(value, null, 2))]));
  const args = ['check', 'a', 'tools.json', '--baseline', 'baseline.json'];

  const inUtf16 = saved((text) => Buffer.from(`\ufeff${text}`, 'utf16le'));
  const APIFY_READS = Object.keys(actorFiles('a', schema));

  test('with a BOM and CRLF, or in UTF-16 where only we read them, give the same report, places included', async () => {
    const marked = saved((text) => `\ufeff${text.replaceAll('\n', '\r\n')}`);
    const [clean, windows] = await Promise.all(
      [FILES, { ...inUtf16, ...Object.fromEntries(APIFY_READS.map((path) => [path, marked[path]])) }].map((files) =>
        firstcallJson(args, { cwd: folderWith(files) }),
      ),
    );
    expect(clean.report.summary).toMatchObject({ errors: 2, warnings: 1, baseline: { fixed: 1 } });
    expect(windows.report).toEqual(clean.report);
  });

  test.each(APIFY_READS)('%s in UTF-16 is named, with the remedy', async (path) => {
    const { code, stdout } = await firstcall(args, { cwd: folderWith({ ...FILES, [path]: inUtf16[path] }) });
    expect(code).toBe(1);
    expect(stdout.replace(/\s+/g, ' ')).toMatch(new RegExp(`${path}:1:1.*not UTF-8 text.*Save it as UTF-8`));
  });
});

test('paths may hold spaces, accents and brackets', async () => {
  const name = 'Můj (starý) [actor]';
  const cwd = folderWith(actorFiles(name, schema));
  const { report } = await firstcallJson(['check', name, '--out', 'výstup č. 1'], { cwd });
  expect(report.targets[0].path).toBe(`${name}/.actor/input_schema.json`);
  expect(readdirSync(join(cwd, 'výstup č. 1'))).toContain('report.json');
  await firstcall(['fix', name, '--write'], { cwd });
  expect(schemaIn(cwd, report.targets[0].path).required).toEqual([]);
});

test.skipIf(!existsSync('/dev/full'))('output to a full disk is exit 2', () => {
  expect(inShell('firstcall a > /dev/full', { cwd: folderWith(actorFiles('a', schema)) })).toMatchObject({
    code: 2,
    stderr: 'firstcall: cannot write the output: no space left on device\n',
  });
});

const OWN_MOUNTS = ['unshare', '--map-root-user', '--mount'];
const canMount = inShell('mount -t tmpfs none /tmp', { launcher: OWN_MOUNTS }).code === 0;

test.skipIf(!canMount).each(['fix --write', 'check --out a'])(
  '%s on a full disk loses and leaves nothing',
  (command) => {
    const cwd = folderWith({ ...actorFiles('a', schema), 'a/report.json': earlierJson, 'disk/.keep': '' });
    const script = `mount -t tmpfs -o size=64k none disk && cp -r a disk && cd disk && cat /dev/zero > filler 2> /dev/null
    firstcall ${command} > /dev/null; echo "exit $?"; diff -r a ../a`;
    expect(inShell(script, { cwd, launcher: OWN_MOUNTS })).toMatchObject({
      stdout: 'exit 2\n',
      stderr: expect.stringMatching(/^firstcall: a\/.*: cannot write the file: no space left on device\n$/),
    });
  },
);

describe.skipIf(inShell('firstcall --version', { launcher: UNPRIVILEGED }).code !== 0)('without permission', () => {
  function restricted(path, mode, script) {
    const cwd = folderWith({ ...actorFiles('a', schema), ...actorFiles('b', schema) });
    chmodSync(join(cwd, path), mode);
    const result = inShell(script, { cwd, launcher: UNPRIVILEGED });
    chmodSync(join(cwd, path), 0o755);
    return { ...result, cwd };
  }

  test.each(['a/.actor', SCHEMA])('to write %s, fix says so and repairs the rest', (path) => {
    const { code, stderr, cwd } = restricted(path, 0o555, 'firstcall fix --write');
    expect([code, stderr]).toEqual([2, `firstcall: ${SCHEMA}: cannot write the file: permission denied\n`]);
    expect([schemaIn(cwd), schemaIn(cwd, 'b/.actor/input_schema.json').required]).toEqual([schema, []]);
  });

  test('to write --out, check stops before it starts', () => {
    expect(restricted('a', 0o555, 'firstcall --out a/out')).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining('permission denied'),
    });
  });

  test.each(['.', '*/.actor/actor.json'])('to read a folder, check %s says so and goes on', (path) => {
    const { stdout } = restricted('a', 0, `firstcall check '${path}'`);
    expect(stdout).toContain('a: the folder cannot be read: permission denied');
    expect(stdout).toContain('user/b');
  });
});

test.each(['fix --write', 'check --out a'])(
  'a kill halfway through a write by %s leaves the old file',
  async (command) => {
    const env = preloading(`
    import fs from 'node:fs';
    import { syncBuiltinESMExports } from 'node:module';
    const write = fs.writeFileSync;
    fs.writeFileSync = (file, content) => {
      write(file, content.slice(0, content.length / 2));
      process.kill(process.pid, 'SIGKILL');
    };
    syncBuiltinESMExports();`);
    const cwd = folderWith({ ...actorFiles('a', schema), 'a/report.html': earlierHtml });
    const contents = () => [schemaIn(cwd), readFileSync(join(cwd, 'a/report.html'), 'utf8')];
    expect((await firstcall(command.split(' '), { cwd, env })).code).toBeNull();
    expect(contents()).toEqual([schema, earlierHtml]);
    await firstcall(command.split(' '), { cwd });
    expect(contents()).not.toEqual([schema, earlierHtml]);
  },
);

describe('sockets', () => {
  const watched = (command) =>
    firstcall(command.split(' '), {
      cwd: folderWith(actorFiles('a', schema)),
      env: {
        APIFY_TOKEN: 'unused',
        ...preloading(`
          import { createHook } from 'node:async_hooks';
          createHook({ init: (_, type) => /^(TCP|UDP|PIPECONNECT|GETADDRINFO|QUERY|PROCESS)/.test(type) && process.exit(99) }).enable();`),
      },
    });

  test.each(['check --host all --out out --fail-on never', 'show a', 'call a --id prefill', 'explain', 'fix --write'])(
    '%s opens none',
    async (command) => expect((await watched(command)).code).toBe(0),
  );

  test('the watch does see one, to the closed loopback port that stands for Apify', async () => {
    expect((await watched('check apify:me/actor')).code).toBe(99);
  });
});
