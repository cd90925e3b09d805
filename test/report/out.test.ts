import { chownSync, linkSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SAMPLES, sampleText } from '../../scripts/samples.js';
import { FILES, WRITERS } from '../../src/report/index.js';
import { writeAtomically } from '../../src/system/write-file.js';
import { firstcall, start } from '../support/cli.js';
import { actorFiles, folderWith, inputSchema, OTHER_OWNER } from '../support/fixtures.js';
import { examplesReport, render } from './support.js';

const NAMES = ['calls.csv', 'fields.csv', 'findings.csv', 'report.html', 'report.json'];
const examples = await examplesReport();
const earlier = {};
for (const name of NAMES) earlier[name] = await render(examples, FILES[name].writer);
const read = (...path) => readFileSync(join(...path), 'utf8');

test('--out replaces its five files with what --format prints, and leaves nothing else', async () => {
  const out = folderWith(earlier);
  for (const [format, name] of Object.entries({ json: 'report.json', html: 'report.html', csv: 'findings.csv' })) {
    const { stdout, code } = await firstcall(['check', 'examples/page-reader', '--format', format, '--out', out]);
    expect([code, read(out, name)]).toEqual([1, stdout]);
  }
  expect(readdirSync(out).sort()).toEqual(NAMES);
});

test.each(['SIGKILL', 'SIGTERM'])('a check that is ended by %s leaves the earlier files whole', async (signal) => {
  const schema = inputSchema({ query: { description: 'long '.repeat(4000) } });
  const cwd = folderWith(Object.assign({}, ...Array.from({ length: 200 }, (_, n) => actorFiles(`a${n}`, schema))));
  const out = folderWith(earlier);
  const { child, done } = start(['check', '--format', 'json', '--out', out], { cwd });
  // Megabytes remain to be printed, and the pipe holds far less, so the command cannot have finished.
  child.stdout.once('data', () => child.kill(signal));
  await done;
  expect(child.signalCode).toBe(signal);
  expect(NAMES.filter((name) => read(out, name) !== earlier[name])).toEqual([]);
  if (signal === 'SIGTERM') expect(readdirSync(out).sort()).toEqual(NAMES);
});

test.each([
  ['report.json', '{"formatVersion":1,"suites":[]}'],
  ['report.html', '<!doctype html><title>Coverage</title>'],
  ['calls.csv', 'caller,minutes\n'],
])('a %s that is not ours stops the command, and nothing is written', async (name, text) => {
  const out = folderWith({ [name]: text });
  const { code, stdout, stderr } = await firstcall(['check', 'examples/page-reader', '--out', out]);
  expect([code, stdout, readdirSync(out), read(out, name)]).toEqual([2, '', [name], text]);
  expect(stderr).toContain(`${name} was not written by firstcall`);
});

test('the baseline is never replaced, by whatever name it is given', async () => {
  const cwd = folderWith({ 'rep/report.json': earlier['report.json'], ...actorFiles('a', inputSchema({})) });
  linkSync(join(cwd, 'rep/report.json'), join(cwd, 'known.json'));
  for (const baseline of ['rep/report.json', 'known.json']) {
    const { code, stderr } = await firstcall(['check', 'a', '--baseline', baseline, '--out', './rep/'], { cwd });
    expect([code, read(cwd, 'rep/report.json')]).toEqual([2, earlier['report.json']]);
    expect(stderr).toContain('is the baseline');
  }
});

test.each(['a much longer text', 'x'])('a file that is rewritten as "%s" keeps its hard links', (text) => {
  const folder = folderWith({ a: 'earlier' });
  linkSync(join(folder, 'a'), join(folder, 'b'));
  writeAtomically(join(folder, 'a'), text);
  expect([read(folder, 'b'), readdirSync(folder)]).toEqual([text, ['a', 'b']]);
});

test('a file that is rewritten keeps its owner and group', () => {
  const file = join(folderWith({ a: 'earlier' }), 'a');
  chownSync(file, OTHER_OWNER.uid, OTHER_OWNER.gid);
  writeAtomically(file, 'later');
  expect([read(file), statSync(file)]).toMatchObject(['later', OTHER_OWNER]);
});

test('a folder that cannot be made stops the command before it checks anything', async () => {
  const out = join(folderWith({ taken: 'a file' }), 'taken');
  const { code, stdout, stderr } = await firstcall(['check', 'examples', '--out', out]);
  expect([code, stdout, read(out)]).toEqual([2, '', 'a file']);
  expect(stderr).toMatch(/^firstcall: .*taken.*cannot write the file/);
});

test.each(NAMES.filter((name) => name !== 'report.html'))('%s streams: its end holds no target back', async (name) => {
  const { targets, summary } = examples;
  const writer = (await WRITERS[FILES[name].writer]())({});
  const target = targets.at(-1);
  expect(writer.add(writer.prepare(target))).toContain(target.name);
  expect(writer.end(summary)).not.toContain(target.name);
});

test.each(Object.keys(WRITERS))('%s can be prepared by another writer, on another thread', async (name) => {
  const format = await WRITERS[name]();
  const options = { verbose: true, width: 2000 };
  const writer = format(options);
  const begun = writer.begin?.() ?? '';
  const added = examples.targets.map((target) => writer.add(structuredClone(format(options).prepare(target))));
  expect(begun + added.join('') + writer.end(examples.summary)).toBe(await render(examples, name));
});

test.each(Object.keys(SAMPLES))('the sample %s is current', async (file) => {
  expect((await sampleText(file)) === read(file), `${file} is stale. Run: npx tsx scripts/sample-reports.ts`).toBe(
    true,
  );
});
