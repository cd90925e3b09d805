import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { examineTarget } from '../../src/check.js';
import { draftPolicy } from '../../src/guard/draft.js';
import { actorFromSchema, check, createGuard, loadTargets } from '../../src/index.js';
import { CORPUS, folderWith, inputSchema } from '../support/fixtures.js';
import { firstcall } from '../support/in-process.js';
import { fakeGuard, jobs, policyWith } from './support.js';

const run = () => ({ status: 'SUCCEEDED' });

describe('a policy that does not fit its Actor', () => {
  test.each([
    [{ ask: { role: {}, roles: {} } }, 'has no field "role". Did you mean "roles"?'],
    [{ pin: { mode: 'salary' } }, 'would refuse "salary"'],
    [{ pin: { mode: 'jobs', maxItems: 999 } }, 'must be <= 200'],
    [{ pin: {} }, 'requires "mode", which is neither asked nor pinned'],
    [{ ask: { country: {} } }, 'could be answered about "accountant"'],
    [{ ask: { roles: { optional: true } } }, '"roles" is asked as optional'],
    [{ ask: { roles: {}, mode: {} } }, 'both asked and pinned'],
    [{ ask: { roles: {}, maxItems: { lines: true } }, pin: { mode: 'jobs' } }, 'has no lines'],
    [{ select: ['salaryMedian'] }, 'lacks "salaryCurrency" and "salaryPeriod"'],
    [{ together: [['salaryMedain', 'salaryCurrency']] }, 'Did you mean "salaryMedian"?'],
    [{ together: [['pay.amount', 'pay.unit']], select: undefined }, 'Only top-level keys'],
    [{ together: [['salaryCurrency', 'salaryMedain']] }, 'Did you mean "salaryMedian"?'],
    [{ expect: { country: { $request: 'contry' } } }, 'Did you mean "country"?'],
    [{ expect: { country: { $requested: 'country' } } }, 'to refer to the request'],
    [{ ask: { roles: {}, country: { enum: ['GB', 'FR'] } } }, 'would refuse "FR"'],
    [{ hints: { readonlyHint: true } }, 'Did you mean "readOnlyHint"?'],
    [{ budgett: 1 }, 'Did you mean "budget"?'],
    [{ actor: './nowhere' }, 'no such file or folder'],
    [{ actor: 'jobs' }, 'write user/actor'],
  ])('%j', async (changes, words) => {
    await expect(fakeGuard({}, changes)).rejects.toThrow(words);
  });

  test('a default is taken only where the policy allows it', async () => {
    const { call, inputs } = await fakeGuard({}, { ask: { country: {} }, allowDefault: ['roles'] });
    await call({ country: 'US' });
    expect(inputs[0]).not.toHaveProperty('roles');
  });

  test('an invalid pinned secret is not repeated', async () => {
    const actor = actorFromSchema(inputSchema({ key: { isSecret: true, pattern: '^k-' } }), { name: 'user/jobs' });
    const failure = await fakeGuard({}, { ask: {}, pin: { key: 'hunter2hunter2' } }, actor).catch((error) => error);
    expect(failure.message).toContain('must match pattern');
    expect(failure.message).not.toContain('hunter2');
  });

  test('the command names the file and the line, and serves nothing', async () => {
    const policy = policyWith({
      actor: join(process.cwd(), 'examples/salary-search'),
      pin: { mode: 'jobs', maxItem: 1 },
    });
    const cwd = folderWith({ 'p.json': `\ufeff${JSON.stringify(policy, null, 2).replaceAll('\n', '\r\n')}` });
    const { code, stdout, stderr } = await firstcall(['guard', 'p.json'], { cwd });
    expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
    expect(stderr).toMatch(/p\.json:19:\d+: .* has no field "maxItem"/);
  });

  test('a later format version asks for an upgrade', async () => {
    await expect(createGuard({ ...policyWith(), formatVersion: 2 }, { run, actors: [jobs] })).rejects.toThrow(
      'upgrade',
    );
  });
});

test('a policy that version 0.1.0 drafted starts, and is told of the default that it left undecided', async () => {
  const { tools, notices } = await createGuard(JSON.parse(readFileSync('test/released/policy.json', 'utf8')), { run });
  expect(tools[0].inputSchema.required).toEqual(['roles']);
  expect(notices).toEqual([expect.stringContaining('every answer is for the default "country", "GB"')]);
});

test('a policy with comments keeps its large integers', async () => {
  const actor = actorFromSchema(inputSchema({ since: { type: 'integer' } }), { name: 'user/jobs' });
  const tool = "{ name: 't', actor: 'user/jobs', description: 'd', ask: {}, pin: { since: 1790000000000000123 } }";
  const cwd = folderWith({ 'p.json': `// Mine\r\n{ formatVersion: 1, tools: [${tool}] }` });
  const echo = ({ input }) => ({ status: 'SUCCEEDED', records: [input] });
  const guard = await createGuard(join(cwd, 'p.json'), { run: echo, actors: [actor] });
  expect((await guard.call('t')).content[0].text).toContain('"since":1790000000000000123');
});

describe('guard init', () => {
  test('drafts a policy that starts as it is', async () => {
    const { stdout, stderr } = await firstcall(['guard', 'init', 'examples/salary-search']);
    const policy = JSON.parse(stdout);
    expect(policy.tools).toMatchObject([
      {
        name: 'salary_search',
        actor: './examples/salary-search',
        ask: { roles: { lines: true }, country: {} },
        pin: { mode: 'salaryBenchmarks' },
      },
    ]);
    expect(stderr).toContain('"mode" is pinned');
    expect(stderr.replace(/\s+/g, ' ')).toMatch(/Decide on each .* includeRoleDetails = true, maxItems = 20/);
    expect((await createGuard(policy, { run })).tools[0].inputSchema.required).toEqual(['roles', 'country']);
  });

  test('for every Actor of the corpus, and its listing has no error or warning', async () => {
    const examinations = (await loadTargets(join(CORPUS, 'actors')))
      .map((target) => examineTarget(target))
      .filter(({ tool }) => tool);
    const listed = [];
    for (const examination of examinations) {
      const { actor } = examination.model;
      const { tools } = await createGuard(draftPolicy(examination, actor.name).policy, { run, actors: [actor] });
      listed.push({ kind: 'tool', name: actor.name, tool: tools[0], problems: [] });
    }
    const { targets } = await check(listed, { config: { hosts: ['vscode'] } });
    expect(targets.length).toBeGreaterThan(10);
    const serious = targets.flatMap(({ name, findings }) =>
      findings.filter(({ severity }) => severity !== 'note').map(({ message }) => `${name}: ${message}`),
    );
    // A field that no value can meet is the Actor's own fault, which no guard can mend.
    expect(serious.filter((message) => !message.includes('No value can meet'))).toEqual([]);
  });
});
