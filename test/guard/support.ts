import { readFileSync } from 'node:fs';
import { actorFromSchema, createGuard } from '../../src/index.js';

const read = (file) => JSON.parse(readFileSync(file, 'utf8'));

export const jobs = actorFromSchema(read('examples/salary-search/.actor/input_schema.json'), { name: 'user/jobs' });

export const policyWith = (changes = {}) => ({
  formatVersion: 1,
  tools: [{ ...read('examples/salary-policy.json').tools[0], actor: 'user/jobs', ...changes }],
});

export const benchmark = (title, more = {}) => ({
  recordType: 'salaryBenchmark',
  roleId: title,
  title,
  country: 'GB',
  salaryMedian: 40_000,
  salaryCurrency: 'GBP',
  salaryPeriod: 'year',
  internal: 'x',
  ...more,
});

export const nurse = { roles: 'nurse', country: 'GB' };

export const errorIn = ({ isError, content }) => (isError ? JSON.parse(content[0].text).error : undefined);

/** A guard whose runs end as told. `inputs` has what each was given. */
export async function fakeGuard(ending = {}, changes = {}, actor = jobs) {
  const inputs = [];
  const run = async (request) => {
    inputs.push(request.input);
    return {
      status: 'SUCCEEDED',
      records: [benchmark('nurse')],
      ...(typeof ending === 'function' ? await ending(request) : ending),
    };
  };
  const guard = await createGuard(policyWith(changes), { run, actors: [actor] });
  return { guard, inputs, call: (args = nurse, options = {}) => guard.call('salary_benchmark', args, options) };
}
