import { readFileSync } from 'node:fs';
import { onTestFinished, vi } from 'vitest';
import { actorFromSchema, createGuard } from '../../src/index.js';
import { startLoopbackApi } from '../../src/run/loopback-api.js';
import { route } from '../../src/run/loopback-http.js';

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

export const TOKEN = 'apify_api_private1234';

export const answering = (_actor, { roles }) => ({ status: 'SUCCEEDED', rows: [benchmark(roles)] });

/** A guard in this process, in front of a loopback API. */
export async function guardOnApi({
  run = answering,
  token = TOKEN,
  handlers = [],
  changes = {},
  pricing = undefined,
  actor = jobs,
} = {}) {
  const data = { id: 'user~jobs', username: 'user', name: 'jobs', defaultRunOptions: { memoryMbytes: 512 } };
  const priced = route('GET /v2/actors/:id', () => pricing && { body: { data: { ...data, pricingInfos: [pricing] } } });
  const api = await startLoopbackApi([actor], { run, handlers: [...handlers, priced] });
  vi.stubEnv('APIFY_TOKEN', token).stubEnv('APIFY_API_BASE_URL', api.url);
  onTestFinished(async () => {
    vi.unstubAllEnvs();
    await api.close();
  });
  const guard = await createGuard(policyWith(changes));
  return { api, guard, call: () => guard.call('salary_benchmark', nurse) };
}
