import { describe, expect, onTestFinished, test } from 'vitest';
import { examineTarget } from '../../src/check.ts';
import { conclude } from '../../src/engine/conclude.ts';
import { loadTargets } from '../../src/index.ts';
import { realServerWith } from '../support/real-server.ts';
import { actor, checked, findingsOf, tool } from './support.ts';

const NULLS = 'host:openai-strict:nulls';
const FILLED = 'host:openai-strict:filled';
const DEFAULTS = 'host:n8n:defaults';
const EXTRA = 'host:gemini-cli:extra-argument';

const callOf = (report, id) => report.calls.find((call) => call.id === id);
const failures = (report) => Object.fromEntries(findingsOf(report, 'host-call-fails').map((f) => [f.call, f]));

const hiddenMinimum = actor({ limit: { type: 'integer', minimum: 1 } });
const defaulted = actor({ limit: { type: 'integer', default: 10 } });
const undeclaredKey = actor({
  proxy: { type: 'object', editor: 'proxy', default: { useApifyProxy: true, area: 'EU' } },
});

describe("an Actor's calls", () => {
  test('a blank that a strict-mode model must send is refused by the platform', async () => {
    const report = await checked(hiddenMinimum);
    expect(callOf(report, FILLED)).toMatchObject({
      arguments: { limit: 0 },
      predicted: { verdict: 'rejected-by-platform' },
    });
    expect(failures(report)[FILLED]).toMatchObject({ severity: 'warning', host: 'openai-strict' });
    expect(failures(report)[FILLED].message).toContain('The platform refuses 0 for "limit"');
  });

  test('a null displaces a default, which no author can prevent', async () => {
    const report = await checked(defaulted);
    expect(callOf(report, NULLS).predicted.input).toEqual({ limit: 0 });
    expect(Object.keys(failures(report))).toEqual([NULLS]);
    expect(failures(report)[NULLS]).toMatchObject({ severity: 'note', message: expect.stringContaining('(not 10)') });
  });

  test('n8n removes a key of a default that the listing does not declare', async () => {
    const report = await checked(undeclaredKey, ['n8n']);
    expect(callOf(report, DEFAULTS).predicted.forwarded).toEqual({ proxy: { useApifyProxy: true } });
    expect(failures(report)[DEFAULTS].severity).toBe('warning');
  });

  test('the real server does with each of them what was predicted', async () => {
    const examples = (await loadTargets('examples')).map((target) => target.actor);
    const cases = [hiddenMinimum, defaulted, undeclaredKey].map((one, n) => ({ ...one, name: `user/case-${n}` }));
    const server = await realServerWith([...examples, ...cases]);
    onTestFinished(server.close);
    const verdicts = new Set();
    for (const one of [...examples, ...cases]) {
      const { tool, calls } = examineTarget(one, { config: { hosts: ['all'] } });
      for (const { id, probe, arguments: args, predicted } of calls.values()) {
        if (probe !== 'host') continue;
        const { verdict, forwarded } = await server.call(tool.name, args);
        expect([predicted.verdict, predicted.forwarded], `${one.name} ${id}`).toEqual([verdict, forwarded]);
        verdicts.add(verdict);
      }
    }
    expect(verdicts.size).toBe(3);
  });

  test('none is made unless its host is chosen', async () => {
    for (const hosts of [[], ['codex', 'vscode']])
      expect((await checked(defaulted, hosts)).calls.filter(({ probe }) => probe === 'host')).toEqual([]);
  });
});

describe("any server's calls", () => {
  const closed = tool({ q: { type: 'string' } }, { additionalProperties: false });

  /** The report, had a live server answered these calls so. */
  function observing(target, observations) {
    const examination = examineTarget(target, { config: { hosts: ['all'] } });
    for (const [id, observed] of Object.entries({ empty: { outcome: 'succeeded' }, ...observations }))
      examination.calls.get(id).observed = observed;
    return conclude(examination);
  }

  test('a strict-mode model fills nested objects too, within what is listed', async () => {
    const filter = { type: 'object', properties: { day: { type: 'string', format: 'date' }, tag: { type: 'string' } } };
    const report = await checked(tool({ filter, sort: { enum: ['new', 'old'] } }, { required: ['filter'] }));
    expect(Object.keys(callOf(report, NULLS).arguments.filter).sort()).toEqual(['day', 'tag']);
    expect(callOf(report, FILLED).arguments).toMatchObject({
      filter: { day: expect.stringMatching(/^\d{4}-/) },
      sort: 'new',
    });
    expect(failures(report)[FILLED]).toBeUndefined();
  });

  test('a listing that refuses the added argument is a note, until the server is seen to refuse or take it', async () => {
    expect(failures(await checked(closed))[EXTRA].severity).toBe('note');
    expect(failures(observing(closed, { [EXTRA]: { outcome: 'refused' } }))[EXTRA].severity).toBe('warning');
    expect(failures(observing(closed, { [EXTRA]: { outcome: 'succeeded' } }))[EXTRA]).toBeUndefined();
  });

  test('a filled call that finds nothing gives one finding', () => {
    const { findings } = observing(closed, { [FILLED]: { outcome: 'empty' } });
    expect(findings.filter(({ call }) => call === FILLED)).toMatchObject([
      { rule: 'host-call-fails', severity: 'warning', message: expect.stringContaining('finds nothing') },
    ]);
  });

  test('a failure is not put down to the host when a plain call fails too', () => {
    const failed = { outcome: 'failed' };
    expect(failures(observing(closed, { empty: failed, [FILLED]: failed }))[FILLED]).toBeUndefined();
  });

  test('an answer that is only in the text is hidden by the hosts that read the structured part', () => {
    const report = observing(closed, { empty: { outcome: 'succeeded', answerOnlyInText: true } });
    const hiding = ['codex', 'claude-code', 'vscode', 'n8n'];
    expect(findingsOf(report, 'host-hides')).toMatchObject(
      hiding.map((host) => ({ host, severity: 'warning', call: 'empty' })),
    );
    expect(report.hosts.filter(({ verdict }) => verdict === 'hides').map(({ host }) => host)).toEqual(hiding);
  });
});
