import { describe, expect, test } from 'vitest';
import { actorFiles, folderWith, inputSchema } from '../support/fixtures.ts';
import { firstcall, firstcallJson } from '../support/in-process.js';

const withActor = (fields, files = {}) => ({
  cwd: folderWith({ ...actorFiles('shop', inputSchema(fields)), ...files }),
});
const ITEMLESS = { rows: { type: 'array', editor: 'hidden' } };
const LIMIT = { limit: { type: 'integer', default: 25 } };
const oneLine = (text) => text.replace(/\s+/g, ' ');

describe('check', () => {
  test('without --host, a rejection is one line of the summary and no failure', async () => {
    const { code, stdout } = await firstcall(['check', '--fail-on', 'warning'], withActor(ITEMLESS));
    expect(code).toBe(0);
    expect(stdout.split('\n').filter((line) => /host/.test(line))).toEqual([
      expect.stringContaining('1 tool would be rejected by some agent host'),
    ]);
  });

  test('a chosen host fails the check, and the finding has its place in the file', async () => {
    const { code, report } = await firstcallJson(['check', '--host', 'Codex,vscode'], withActor(ITEMLESS));
    expect(code).toBe(1);
    expect(report.targets[0].hosts.map(({ verdict }) => verdict)).toEqual(['passes', 'rejects']);
    expect(report.targets[0].findings[0]).toMatchObject({
      rule: 'host-rejects',
      host: 'vscode',
      location: { line: 6 },
    });
  });

  test('a loss is placed at the first field that it names', async () => {
    const { report } = await firstcallJson(
      ['check', '--host', 'openai-strict'],
      withActor({ data: { type: 'object' } }),
    );
    expect(report.targets[0].findings[0]).toMatchObject({ rule: 'host-hides', location: { line: 6 } });
  });

  test('the config chooses hosts, and the flag overrides it', async () => {
    const options = withActor(ITEMLESS, { 'firstcall.config.json': { hosts: ['vscode'] } });
    expect((await firstcall(['check'], options)).code).toBe(1);
    expect((await firstcall(['check', '--host', 'codex'], options)).code).toBe(0);
  });

  test('a rule known only from reports does not fail the check', async () => {
    const inputSchema = { type: 'object', properties: { url: { type: 'string', format: 'uri' } } };
    const cwd = folderWith({ 'tools.json': { tools: [{ name: 'fetch', inputSchema }] } });
    const { code, report } = await firstcallJson(['check', 'tools.json', '--host', 'all'], { cwd });
    expect([code, report.summary.byRule['host-rejects']]).toEqual([0, 1]);
  });

  test('an unknown host is bad usage', async () => {
    const { code, stderr } = await firstcall(['check', '--host', 'codx'], withActor(LIMIT));
    expect(code).toBe(2);
    expect(stderr).toContain('There is no host "codx"');
  });

  test('the budget fails a tool that is one token over it', async () => {
    const options = withActor(LIMIT);
    const { tokens } = (await firstcallJson(['check'], options)).report.targets[0];
    expect((await firstcall(['check', '--token-budget', `${tokens}`], options)).code).toBe(0);
    const { code, stdout } = await firstcall(['check', '--token-budget', `${tokens - 1}`], options);
    expect(code).toBe(1);
    expect(oneLine(stdout)).toContain(`an estimated ${tokens} tokens, 1 over the budget`);
    expect(stdout).not.toContain('waitSecs');
  });
});

describe('show --host', () => {
  test('marks what the host drops', async () => {
    const { stdout } = await firstcall(['show', 'shop', '--host', 'codex'], withActor(LIMIT));
    expect(stdout).toMatch(
      /^In Codex \(0\.182\.0; the profile is tested against its code\)\nmcp__apify__user__shop .*estimated/,
    );
    expect(stdout).toContain('- codex: default: 25');
    expect(stdout).not.toContain('│ default: 25');
  });

  test('gives the reason and the remedy for a rejection', async () => {
    const { stdout } = await firstcall(['show', 'shop', '--host', 'vscode'], withActor(ITEMLESS));
    expect(oneLine(stdout)).toMatch(
      /never run.*fails every request: "rows" is an array with no "items"\. Fix: Declare/,
    );
  });

  test("prints a union at the root, and keeps a server's text from the terminal's controls", async () => {
    const anyOf = [{ properties: { 'id\u001b[2J': { type: 'string', description: '\u001b[31mred' } } }];
    const cwd = folderWith({ 'tools.json': { tools: [{ name: 'get', inputSchema: { type: 'object', anyOf } }] } });
    const { stdout } = await firstcall(['show', 'tools.json', '--host', 'all'], { cwd });
    expect(stdout).toContain('anyOf.0.id\\u001b[2J (string)');
    expect(stdout).not.toContain('\u001b');
  });

  test.each(['table', 'json'])("hides a secret's prefill in the %s", async (format) => {
    const options = withActor({ key: { isSecret: true, prefill: 'hunter22' } });
    const { stdout } = await firstcall(['show', 'shop', '--host', 'all', '--format', format], options);
    expect(stdout).toContain('Example values');
    expect(stdout).not.toContain('hunter22');
  });
});
