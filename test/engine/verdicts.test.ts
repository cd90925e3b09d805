import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { examineTarget } from '../../src/check.js';
import { conclude } from '../../src/engine/conclude.js';
import { execute } from '../../src/engine/execute.js';
import { check } from '../../src/index.js';
import { endingOf } from '../../src/report/endings.js';
import { actorWith, reportOn } from '../support/checking.js';

const FIELDS = {
  query: { prefill: 'tea' },
  url: {},
  mode: { enum: ['a', 'b'], default: 'a' },
  top: { type: 'integer' },
};
const labelsOf = (target) => target.calls.map((call) => endingOf(call, target));

const concluded = async (send, more = {}, actor = actorWith(FIELDS)) =>
  conclude(await execute(examineTarget(actor), { depth: 'run', send: async (call) => send(call), ...more }));

test('where only the schema was seen, a call starts and none works', async () => {
  const labels = labelsOf(await reportOn(FIELDS)).map(({ label }) => label);
  expect(labels).toContain('starts');
  expect(labels).not.toContain('works');
});

test('an Actor that Apify would not build has no good ending', async () => {
  const target = await reportOn({ ...FIELDS, broken: { type: 'integer', default: 'ten' } });
  expect(target.calls.length).toBeGreaterThan(5);
  expect(labelsOf(target).filter(({ tone }) => tone === 'good')).toEqual([]);
});

test('whatever the code does, each input is made once and equal calls get equal verdicts', async () => {
  const outcomes = fc.constantFrom('succeeded', 'empty', 'refused', 'failed', 'crashed', 'requested', 'timed-out');
  await fc.assert(
    fc.property(fc.iterator(outcomes, { minLength: Infinity }), async (stream) => {
      const sent = [];
      const target = await concluded((call) => {
        sent.push(JSON.stringify(call.arguments));
        return { outcome: stream.next().value, message: 'url is required', requests: [] };
      });
      expect(new Set(sent).size).toBe(sent.length);
      const verdicts = new Map();
      for (const call of target.calls.filter(({ route, upstream }) => route === 'tool' && !upstream)) {
        const [key, ending] = [JSON.stringify(call.arguments), endingOf(call, target)];
        expect(ending).toEqual(verdicts.get(key) ?? ending);
        verdicts.set(key, ending);
      }
    }),
    { numRuns: 60 },
  );
});

test('an error in an executor or a probe leaves that target unchecked, and its sender closed', async () => {
  const closed = [];
  const fail = () => {
    throw new Error('a bug');
  };
  const target = await concluded(fail, { close: async (worked) => closed.push(worked) });
  expect([target.doubt.code, target.undetermined, closed]).toEqual([
    'internal-error',
    'the check itself failed: a bug',
    [false],
  ]);

  const probe = { name: 'mine', calls: ({ fields }) => (fields.length > 1 ? fail() : []) };
  const { targets } = await check([actorWith(FIELDS), actorWith({ query: {} })], { probes: [probe] });
  expect(targets.map(({ doubt }) => doubt?.code)).toEqual(['internal-error', undefined]);
});

test('a shortened plan counts as checked only if the minimal call was made', async () => {
  const works = () => ({ outcome: 'requested', requests: [{ method: 'GET', url: 'https://example.com/' }] });
  const [none, one] = [await concluded(works, { maxCalls: 0 }), await concluded(works, { maxCalls: 1 })];
  expect(none.doubt.code).toBe('plan-shortened');
  expect([one.doubt, one.callsLeftOut > 0]).toEqual([undefined, true]);
});

test('a report names the server version that was modelled', async () => {
  expect((await check([actorWith(FIELDS)])).modelledServer).toMatch(/^\d+\.\d+\.\d+$/);
});
