import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import { describe, expect, test } from 'vitest';
import { check, loadConfig, renderReport } from '../../src/index.js';
import { actorWith, callOf, errorsOf, findingsOf, reportOn } from '../support/checking.js';
import { actorFiles, folderWith, inputSchema } from '../support/fixtures.js';
import { firstcall, firstcallJson } from '../support/in-process.js';

const read = (content) => loadConfig(join(folderWith({ 'c.json': content }), 'c.json'));
const FIELDS = { query: { default: 'boots' }, limit: { type: 'integer', default: 5, maximum: 50 } };
const ROOT = { required: ['limit'] };
const under = (config, fields = FIELDS, root = ROOT) => reportOn(fields, root, { config });

const WHOLE = {
  $schema: './node_modules/firstcall/schemas/config.schema.json',
  formatVersion: 1,
  owner: 'ann',
  failOn: 'warning',
  hosts: ['vscode'],
  tokenBudget: 900,
  rules: { 'lost-text': 'off' },
  ignore: [{ rule: 'host-hides', target: 'a', field: 'b', host: 'vscode', reason: 'Known.' }],
  targets: {
    '*': { subjects: ['a'], settings: ['b'], samples: { a: 1 }, noticeField: 'notice', exampleIsIntended: true },
    a: { calls: [{ name: 'x', arguments: {}, expect: 'accepted' }] },
    b: { command: 'npm start', env: { MODE: 'test' }, acceptUnchecked: 'It needs a database.' },
  },
  setup: [{ tool: 'open', capture: { id: '/id', key: { pattern: 'key (\\w+)' } }, assert: { contains: 'ok' } }],
};

const MISTAKES = [
  [{ ignores: [] }, ':2:3: unknown key "ignores". Did you mean "ignore"?'],
  [{ fail_on: 'note' }, 'Did you mean "failOn"?'],
  [{ rules: { 'silent-subjects': 'off' } }, ':3:5: unknown key "silent-subjects". Did you mean "silent-subject"?'],
  [{ targets: { a: { Subjects: [] } } }, ':4:7: unknown key "Subjects". Did you mean "subjects"?'],
  [{ targets: { a: { calls: [{ name: 'x', arguments: {}, expects: 'accepted' }] } } }, 'Did you mean "expect"?'],
  [{ ignore: [{ rule: 'lost-txt', reason: 'x' }] }, '"ignore.0.rule" cannot be "lost-txt". Did you mean "lost-text"?'],
  [{ rules: { 'lost-text': 'loud' } }, 'expected one of "error"|"warning"|"note"|"off"'],
  [{ ignore: [{ rule: 'lost-text' }] }, '"ignore.0.reason" is missing'],
  [{ ignore: [{ rule: 'lost-text', reason: ' ' }] }, 'it must say why'],
  [{ targets: { a: { acceptUnchecked: '' } } }, 'it must say why'],
  [{ setup: [{ tool: 'open', capture: { id: 'id' } }] }, 'a JSON Pointer is empty or starts with "/"'],
  [{ tokenBudget: '900' }, '"tokenBudget" is wrong: expected number'],
  [{ formatVersion: '1' }, '"formatVersion" is wrong: expected 1'],
  [{ formatVersion: 2 }, 'cannot read format version 2'],
  [[], ':1:1: the file is wrong: expected object'],
];

describe('the file', () => {
  test('is read whole', async () => expect(await read(WHOLE)).toEqual(WHOLE));

  test.each(MISTAKES)('%j is refused', (content, words) => expect(read(content)).rejects.toThrow(words));

  test('must exist if it is named', () =>
    expect(loadConfig(join(folderWith(), 'c.json'))).rejects.toThrow('no such file'));

  test('is found in the working directory, and flags override it', async () => {
    const cwd = folderWith({
      ...actorFiles('a', inputSchema(FIELDS)),
      'firstcall.config.json': { owner: 'ann', failOn: 'warning' },
    });
    const [plain, flagged] = await Promise.all([
      firstcallJson(['check'], { cwd }),
      firstcallJson(['check', '--owner', 'bob', '--fail-on', 'error'], { cwd }),
    ]);
    expect([plain.code, plain.report.targets[0].name]).toEqual([1, 'ann/a']);
    expect([flagged.code, flagged.report.targets[0].name]).toEqual([0, 'bob/a']);
  });
});

describe('the published schemas', () => {
  test('take the configs that firstcall takes', () => {
    const validate = new Ajv().compile(JSON.parse(readFileSync('schemas/config.schema.json', 'utf8')));
    expect([{}, WHOLE].filter((config) => !validate(config))).toEqual([]);
    expect(MISTAKES.filter(([config]) => validate(config))).toEqual([]);
  });
});

test('rules change severity, or are turned off', async () => {
  const rules = { 'required-with-default': 'note', 'silent-subject': 'error', 'hidden-constraint': 'off' };
  const report = await under({ rules });
  expect(errorsOf(report)).toMatchObject([{ rule: 'silent-subject' }]);
  expect(findingsOf(report, 'required-with-default')).toMatchObject([{ severity: 'note' }]);
  expect(findingsOf(report, 'hidden-constraint')).toEqual([]);
});

test.each([
  [{}, true],
  [{ target: 'Actor', field: 'limit' }, true],
  [{ target: 'me/act*' }, true],
  [{ target: 'act' }, false],
  [{ target: 'you/actor' }, false],
  [{ field: 'query' }, false],
  [{ host: 'vscode' }, false],
])('an ignore narrowed by %j applies: %s', async (narrowing, applies) => {
  const report = await under({ ignore: [{ rule: 'required-with-default', reason: 'Agreed.', ...narrowing }] });
  expect(errorsOf(report)).toHaveLength(applies ? 0 : 1);
  expect(report.ignored?.map(({ field, reason }) => [field, reason])).toEqual(
    applies ? [['limit', 'Agreed.']] : undefined,
  );
});

test('subjects and settings override the inference, and an exact name overrides a wildcard', async () => {
  const report = await under({ targets: { actor: { settings: ['query'] }, '*': { subjects: ['query', 'limit'] } } });
  expect(report.fields).toMatchObject([
    { kind: 'setting', because: 'the config says so' },
    { kind: 'subject', because: 'the config says so' },
  ]);
  expect(findingsOf(report, 'silent-subject')).toEqual([]);
});

test('an intended example is only a note', async () => {
  const report = await under({ targets: { actor: { exampleIsIntended: true } } });
  expect(findingsOf(report, 'silent-subject')).toMatchObject([{ severity: 'note' }]);
});

test('a sample settles what could not be told', async () => {
  const fields = { code: { pattern: '^(?=.*7)(?=.*Q)(?=.*z).{3}$' } };
  const report = await under({ targets: { actor: { samples: { code: '7Qz' } } } }, fields, { required: ['code'] });
  expect(report.undetermined).toBeUndefined();
  expect(callOf(report, 'minimal')).toMatchObject({ arguments: { code: '7Qz' }, predicted: { verdict: 'accepted' } });
});

test('config-mismatch names a missing field and a refused sample, but spares what a wildcard names', async () => {
  const targets = { actor: { subjects: ['querry'], samples: { limit: 51 } }, '*': { settings: ['elsewhere'] } };
  expect(findingsOf(await under({ targets }), 'config-mismatch').map(({ message }) => message)).toEqual([
    'The config names "querry", and there is no such field. Did you mean "query"?',
    'The config\'s sample for "limit" is not a valid value.',
  ]);
});

test("the author's own calls must get their verdicts", async () => {
  const calls = [
    { name: 'fine', arguments: { limit: 50 }, expect: 'accepted' },
    { name: 'capped', arguments: { limit: 51 }, expect: 'rejected-by-platform' },
    { name: 'hopeful', arguments: { limit: 99 }, expect: 'accepted' },
  ];
  expect(findingsOf(await under({ targets: { actor: { calls } } }), 'unexpected-verdict')).toMatchObject([
    { severity: 'error', call: 'configured:hopeful', message: expect.stringContaining('must be <= 50') },
  ]);
});

describe('a secret in the config', () => {
  const actor = actorWith({ ...FIELDS, password: { isSecret: true } }, { required: ['limit', 'password'] });

  test.each(['table', 'json', 'csv', 'sarif', 'junit', 'markdown'])('is not in the %s report', async (format) => {
    const calls = [{ name: 'mine', arguments: { pasword: 'second-s3cr3t' }, expect: 'accepted' }];
    const report = await check([actor], { config: { targets: { '*': { samples: { password: 's3cr3t' }, calls } } } });
    const text = await renderReport(report, format);
    expect(text).toContain('unexpected-verdict');
    expect(text).not.toContain('s3cr3t');
  });

  test.each(['password', 'error', 'secret', 'server'])('spelled "%s" leaves names and verdicts alone', async (word) => {
    const outline = async (password) => {
      const [{ findings, calls }] = (await check([actor], { config: { targets: { '*': { samples: { password } } } } }))
        .targets;
      return [
        findings.map(({ rule, severity, field, call }) => [rule, severity, field, call]),
        calls.map(({ id, predicted }) => [id, predicted?.verdict]),
      ];
    };
    expect(await outline(word)).toEqual(await outline('s3cr3t'));
  });
});

test('the config is found in any letter case, and a bad owner in it has a place', async () => {
  const cwd = folderWith({ 'Firstcall.Config.json': '{\n"owner": " acme "}' });
  expect((await firstcall(['check'], { cwd })).stderr).toContain('Firstcall.Config.json:2:1: "owner"');
});

test('a config of version 0.1 opens whole', async () => {
  const file = 'test/released/firstcall.config.json';
  expect(await loadConfig(file)).toEqual(JSON.parse(readFileSync(file, 'utf8')));
});
