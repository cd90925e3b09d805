import { expect, test } from 'vitest';
import { firstcallJson } from './support/cli.js';

test('the vehicle lookup passes the daily test and refuses an agent', async () => {
  const { code, report } = await firstcallJson(['check', 'examples/vehicle-lookup']);
  const verdicts = Object.fromEntries(report.targets[0].calls.map((call) => [call.id, call.predicted?.verdict]));
  expect(verdicts).toMatchObject({ prefill: 'accepted', empty: 'rejected-by-server' });
  expect(code).toBe(1);
});
