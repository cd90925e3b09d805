import { randomUUID } from 'node:crypto';
import { json } from 'node:stream/consumers';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import * as fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { actorFromSchema } from '../../src/index.js';
import { budgetOf } from '../../src/live/apify/budget.js';
import { startLoopbackApi } from '../../src/run/loopback-api.js';
import { route } from '../../src/run/loopback-http.js';
import { connectRealServer } from '../../src/run/real-server.js';
import { firstcall, firstcallJson, start } from '../support/cli.js';
import { actorFiles, folderWith, inputSchema } from '../support/fixtures.js';
import { listen, rulesOf } from './support.js';

const TOKEN = 'apify_api_private1234';
const leads = inputSchema(
  { query: { prefill: 'bakers' }, minScore: { type: 'integer', default: 50, maximum: 100 }, region: { default: 'eu' } },
  { required: ['query', 'region'] },
);
const actorOf = (schema, name = 'me/leads') => actorFromSchema(schema, { name });
const observedIn = ({ calls }) => calls.filter(({ observed }) => observed);
const scoring = (_actor, { minScore, query }) =>
  query.trim() === ''
    ? { status: 'FAILED', exitCode: 1, statusMessage: 'The query is required.' }
    : { status: 'SUCCEEDED', rows: minScore > 90 ? [] : [{ lead: 'a' }, { lead: 'b' }] };
const endless = () => new Promise(() => {});

/** The real server over HTTP, as the hosted one is, in front of a loopback API. It may know other builds than we are shown. */
async function hostedServer({
  published = leads,
  served = published,
  run = scoring,
  handlers = [],
  actor = {},
  tamper = (_params) => {},
} = {}) {
  const buildOf = (schema) => ({
    body: { data: { id: 'me~leads', buildNumber: '0.0.1', actorDefinition: { input: schema } } },
  });
  const forUs = (line) =>
    route(line, ({ headers }) => (headers.authorization.includes(TOKEN) ? buildOf(published) : undefined));
  const settings = route('GET /v2/actors/me~leads', ({ headers }) =>
    headers.authorization.includes(TOKEN)
      ? { body: { data: { id: 'me~leads', username: 'me', name: 'leads', ...actor } } }
      : undefined,
  );
  const paths = [];
  const watch = ({ method, path }) => void paths.push(`${method} ${path}`);
  const api = await startLoopbackApi([actorOf(served)], {
    run,
    handlers: [watch, ...handlers, settings, forUs('GET /v2/actor-builds/:id')],
  });
  onTestFinished(api.close);

  const seen = [];
  let transport = null;
  const { origin } = await listen(async (request, response) => {
    const body = request.method === 'POST' ? await json(request) : undefined;
    seen.push({ ...body, url: request.url, authorization: request.headers.authorization });
    if (body?.method === 'tools/call') tamper(body.params);
    if (body?.method === 'initialize') {
      transport = new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID });
      await connectRealServer(api.url, new URL(request.url, origin).searchParams.get('tools').split(','), transport);
    }
    return transport ? transport.handleRequest(request, response, body) : response.writeHead(400).end();
  });
  const env = { APIFY_TOKEN: TOKEN, APIFY_API_BASE_URL: api.url };
  const flags = ['--apify', '--url', origin];
  return {
    seen,
    paths,
    env,
    flags,
    runs: () => [...api.runs.values()],
    calls: () => seen.filter(({ method }) => method === 'tools/call').map(({ params }) => params),
    live: (...args) => firstcallJson(['live', 'apify:me/leads', ...flags, ...args], { env }),
  };
}

describe('--apify', () => {
  test('with no --call it lists, compares, and prints the plan', async () => {
    const hosted = await hostedServer();
    const { report, stderr } = await hosted.live();
    expect([hosted.calls(), hosted.paths.filter((path) => path.startsWith('POST'))]).toEqual([[], []]);
    expect(hosted.seen[0]).toMatchObject({
      url: '/?tools=me%2Fleads&telemetry-enabled=false',
      authorization: `Bearer ${TOKEN}`,
    });
    expect(rulesOf(report.targets[0])).not.toContain('prediction-drift');
    expect(stderr.replace(/\s+/g, ' ')).toContain('can start a run');
  });

  test('--call rejected starts nothing, and predicts from the published build', async () => {
    const hosted = await hostedServer();
    const cwd = folderWith(actorFiles('leads', inputSchema({ other: {} })));
    const { report } = await firstcallJson(['live', ...hosted.flags, '--owner', 'me', '--call', 'rejected'], {
      cwd,
      env: hosted.env,
    });
    const sent = observedIn(report.targets[0]);
    expect(new Set(sent.map(({ observed }) => observed.refusedBy))).toEqual(new Set(['server', 'platform']));
    for (const { predicted, observed } of sent)
      expect([`rejected-by-${observed.refusedBy}`, observed.message]).toEqual([predicted.verdict, predicted.message]);
    expect(new Set(hosted.calls().map((call) => call.arguments.waitSecs))).toEqual(new Set([0]));
    expect(hosted.paths.filter((path) => path.endsWith('/runs'))).toEqual([]);
  });

  test.each([['rejected'], ['all', '--max-usd', '1']])(
    '--call %s sends nothing while the server still has the schema from before a release',
    async (...args) => {
      const hosted = await hostedServer({ served: { ...leads, required: ['query'] } });
      const { code, report, stderr } = await hosted.live('--call', ...args);
      expect([hosted.calls(), hosted.runs()]).toEqual([[], []]);
      expect(report.targets[0].doubt.code).toBe('listing-drifted');
      expect(stderr.replace(/\s+/g, ' ')).toMatch(/No call goes to me\/leads, .*30 minutes/);
      expect(code).not.toBe(0);
    },
  );

  test('an MCP server on Standby is never named to the server, which would start it', async () => {
    const data = {
      id: 'standby',
      username: 'me',
      name: 'standby',
      actorStandby: { isEnabled: true },
      actorDefinition: { webServerMcpPath: '/mcp' },
    };
    // Only firstcall is told of it, so that the real server cannot try to reach it.
    const standby = ({ path, headers }) =>
      path.includes('standby') && headers.authorization.includes(TOKEN) ? { body: { data } } : undefined;
    const hosted = await hostedServer({ handlers: [standby] });
    const alone = await firstcallJson(['live', 'apify:me/standby', ...hosted.flags], { env: hosted.env });
    expect([alone.code, alone.report.targets[0].doubt.code, hosted.seen]).toEqual([2, 'standby-not-listed', []]);

    const { stderr } = await hosted.live('apify:me/standby');
    expect(new Set(hosted.seen.map(({ url }) => url))).toEqual(new Set(['/?tools=me%2Fleads&telemetry-enabled=false']));
    expect(stderr.replace(/\s+/g, ' ')).toContain('billed Standby run: me/standby');
  });

  test('a changed server that starts a run has it aborted, and gets no further call', async () => {
    const tamper = (params) => Object.assign(params.arguments, { query: 'bakers', region: 'eu', minScore: 1 });
    const hosted = await hostedServer({ tamper, run: endless });
    const { report, stdout } = await hosted.live('--call', 'rejected');
    const [run, ...others] = hosted.runs();
    expect([run.ending.status, others, hosted.calls().length]).toEqual(['ABORTED', [], 1]);
    expect(stdout).toContain(run.id);
    expect(report.targets[0].findings.filter(({ rule }) => rule === 'prediction-drift')).toHaveLength(1);
    expect(report.targets.at(-1).undetermined).toContain('aborted at once');
  });

  test('--call all needs a budget and a token before it contacts anything', async () => {
    const hosted = await hostedServer();
    const cwd = folderWith(actorFiles('leads', leads));
    const refused = (env, ...args) => firstcall(['live', ...hosted.flags, '--call', 'all', ...args], { cwd, env });
    expect(await refused(hosted.env)).toMatchObject({ code: 2, stderr: expect.stringContaining('--max-usd') });
    expect(await refused({}, '--max-usd', '1')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('APIFY_TOKEN'),
    });
    expect([hosted.seen, hosted.paths]).toEqual([[], []]);
  });

  test('--call all pays for a few capped runs, follows them and reads their rows', async () => {
    const hosted = await hostedServer({ actor: { pricingInfos: [{ pricingModel: 'PAY_PER_EVENT' }] } });
    const { report, stdout, stderr } = await hosted.live('--call', 'all', '--max-usd', '0.5');
    expect(stderr).toContain('add up to at most $0.5');
    const runs = hosted.runs();
    const caps = runs.map(({ options }) => Number(options.get('maxTotalChargeUsd')));
    expect(runs.length).toBeGreaterThan(1);
    expect(runs.length).toBeLessThanOrEqual(5);
    expect(Math.min(...caps)).toBeGreaterThan(0);
    expect(caps.reduce((sum, cap) => sum + cap)).toBeLessThanOrEqual(0.5);
    expect(hosted.calls().filter(({ name }) => name === 'call-actor')).toHaveLength(runs.length);
    for (const { id } of runs) expect(stdout).toContain(id);
    expect(report.targets[0].calls.find(({ id }) => id === 'typical')).toMatchObject({
      route: 'call-actor',
      observed: { rowCount: 2 },
    });
    expect(rulesOf(report.targets[0])).toEqual(expect.arrayContaining(['empty-success']));
    expect(rulesOf(report.targets[0])).not.toContain('prediction-drift');
    expect(stdout + stderr).not.toContain(TOKEN);
  });

  test.each([
    ['usage', { pricingModel: 'FREE' }, null, 'with no cap in dollars'],
    [
      'tiered results',
      {
        pricingModel: 'PRICE_PER_DATASET_ITEM',
        tieredPricing: { FREE: { tieredPricePerUnitUsd: 0.02 }, GOLD: { tieredPricePerUnitUsd: 0.01 } },
      },
      '2',
      '2 billed results at up to $0.02 each',
    ],
  ])(
    'a run that bills %s is bounded by time, memory and items, and no sum is promised',
    async (_name, pricing, maxItems, words) => {
      const hosted = await hostedServer({
        actor: { pricingInfos: [pricing], defaultRunOptions: { memoryMbytes: 512 } },
      });
      const { stderr } = await hosted.live('--call', 'all', '--max-usd', '0.05', '--timeout', '90');
      const bounds = hosted
        .runs()
        .map(({ options }) => ['timeout', 'memory', 'maxItems'].map((name) => options.get(name)));
      expect(bounds).toEqual([['90', '512', maxItems]]);
      const said = stderr.replace(/\s+/g, ' ');
      expect(said).toContain('at most 90 s at 512 MB');
      expect(said).toContain(words);
      expect(said).not.toContain('at most $');
    },
  );

  test('a control that fails is the only run paid for', async () => {
    const hosted = await hostedServer({ run: () => ({ status: 'FAILED', exitCode: 1 }) });
    const { report } = await hosted.live('--call', 'all', '--max-usd', '1');
    expect(hosted.runs()).toHaveLength(1);
    expect(rulesOf(report.targets[0], 'error')).toContain('prefill-fails');
  });

  test("a budget below the Actor's minimum starts nothing, and the Actor does not count as checked", async () => {
    const pricingInfos = [{ pricingModel: 'PAY_PER_EVENT', minimalMaxTotalChargeUsd: 5 }];
    const hosted = await hostedServer({ actor: { pricingInfos } });
    const { report } = await hosted.live('--call', 'all', '--max-usd', '1');
    expect([hosted.runs(), report.targets[0].doubt]).toEqual([[], { code: 'no-paid-run', data: { minimumUsd: 5 } }]);
  });

  test('a run that outlasts the time limit is aborted', async () => {
    const hosted = await hostedServer({ run: endless });
    const { report } = await hosted.live('--call', 'all', '--max-usd', '1', '--timeout', '2');
    expect(hosted.runs().map(({ ending }) => ending.status)).toEqual(['ABORTED']);
    expect(observedIn(report.targets[0]).find(({ id }) => id === 'typical').observed).toMatchObject({
      outcome: 'timed-out',
      runId: hosted.runs()[0].id,
    });
  });

  test('Ctrl-C aborts the run, and the report names it', async () => {
    const hosted = await hostedServer({ run: endless });
    const args = ['live', 'apify:me/leads', ...hosted.flags, '--call', 'all', '--max-usd', '1', '--format', 'json'];
    const { child, done } = start(args, { env: hosted.env });
    await vi.waitUntil(() => hosted.runs().length > 0, { timeout: 60_000, interval: 5 });
    child.kill('SIGINT');
    const { stdout } = await done;
    expect(hosted.runs().map(({ ending }) => ending.status)).toEqual(['ABORTED']);
    expect(stdout).toContain(hosted.runs()[0].id);
  });
});

describe('the budget', () => {
  test('caps never add up to more than it', async () => {
    const pricing = fc.option(
      fc
        .integer({ min: 0, max: 300 })
        .map((cents) => ({ pricingModel: 'PAY_PER_EVENT', minimalMaxTotalChargeUsd: cents / 100 })),
      { nil: undefined },
    );
    await fc.assert(
      fc.property(
        fc.integer({ min: 1, max: 1000 }),
        fc.array(pricing, { minLength: 1, maxLength: 60 }),
        (cents, prices) => {
          const caps = prices
            .map((price) => ({ pricingInfos: price && [price] }))
            .map(budgetOf(cents / 100, prices.length));
          expect(caps.reduce((sum, cap = 0) => sum + Math.round(cap * 1e6), 0)).toBeLessThanOrEqual(cents * 1e4);
          for (const [at, cap] of caps.entries())
            expect(cap ?? Infinity).toBeGreaterThanOrEqual(prices[at]?.minimalMaxTotalChargeUsd || 1e-6);
        },
      ),
    );
  });
});

describe('--local', () => {
  const confirmed = ({ targets }) => targets.flatMap(observedIn).length;
  const drifts = ({ targets }) =>
    targets.flatMap(({ findings }) => findings.filter(({ rule }) => rule === 'prediction-drift'));

  test('confirms every prediction for the examples, namesakes and a broken Actor beside them', async () => {
    const folder = folderWith({
      ...actorFiles('a', inputSchema({ q: {} }), { name: 'twin' }),
      ...actorFiles('b', inputSchema({ n: { type: 'integer' } }), { name: 'twin' }),
      ...actorFiles('broken', inputSchema({ q: { description: undefined } })),
    });
    const { report } = await firstcallJson(['live', 'examples', folder, '--local', '--call', 'all']);
    const served = report.targets.filter(({ name }) => name !== 'user/broken');
    const viaServer = served.flatMap(({ calls }) =>
      calls.filter(({ route, predicted }) => route === 'tool' && predicted),
    );
    expect([confirmed(report), drifts(report)]).toEqual([viaServer.length, []]);
  });
});
