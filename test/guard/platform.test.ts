import { PassThrough } from 'node:stream';
import { describe, expect, onTestFinished, test } from 'vitest';
import { listenOnHttp } from '../../src/guard/http.js';
import { stdioTransport } from '../../src/guard/stdio.js';
import { actorFromSchema } from '../../src/index.js';
import { apiError, route } from '../../src/run/loopback-http.js';
import { inputSchema } from '../support/fixtures.js';
import { errorIn, guardOnApi, TOKEN } from './support.js';

const START = 'POST /v2/actors/:id/runs';
const ITEMS = 'GET /v2/datasets/:id/items';

describe('spending', () => {
  const perEvent = { pricingModel: 'PAY_PER_EVENT', minimalMaxTotalChargeUsd: 0.1 };
  const tiers = { FREE: { tieredPricePerUnitUsd: 0.2 }, GOLD: { tieredPricePerUnitUsd: 0.01 } };
  const perResult = { pricingModel: 'PRICE_PER_DATASET_ITEM', tieredPricing: tiers };

  test.each([
    ['events', perEvent, {}, true, false],
    ['tiered results', perResult, { memory: '512', maxItems: '1' }, false, true],
    ['usage', { pricingModel: 'FREE' }, { memory: '512' }, false, false],
  ])(
    'on %s is bounded, and a sum is promised only where it holds',
    async (_, pricing, bounds, isPromised, mayBeCut) => {
      const { api, guard, call } = await guardOnApi({ pricing, changes: { maxUsd: 0.25, timeoutSecs: 60 } });
      const { structuredContent } = await call();
      const [run, ...others] = api.runs.values();
      expect([structuredContent, others]).toMatchObject([{ runId: run.id, mayBeCut }, []]);
      const options = Object.fromEntries(run.options);
      expect(options).toEqual({ build: '0.0.1', timeout: '60', maxTotalChargeUsd: '0.25', ...bounds });
      expect(guard.notices.join().includes('at most $0.25')).toBe(isPromised);
    },
  );

  test.each([
    [perEvent, 'at least $0.1'],
    [perResult, 'at least $0.2'],
  ])("below the Actor's minimum is refused at start", async (pricing, words) => {
    await expect(guardOnApi({ pricing, changes: { maxUsd: 0.05 } })).rejects.toThrow(words);
  });
});

describe('a start that fails is not retried', () => {
  const approvalUrl = 'https://console.apify.com/actors/h7sDV53CddomktSi5?approvePermissions=true';
  const unapproved = { type: 'full-permission-actor-not-approved', message: 'No.', data: { approvalUrl } };
  const page = { status: 502, headers: { 'content-type': 'x' }, body: Buffer.from('<h1>Bad gateway</h1>') };

  test.each([
    [apiError(500, 'x', `Refused ${TOKEN}`), 'may have started', { retryable: false }],
    [apiError(429, 'x', 'Slow down'), 'No run was started', { retryable: true }],
    [apiError(402, 'not-enough-usage-to-run-paid-actor', 'Pay'), 'No run was started', { retryable: false }],
    [apiError(402, 'actor-memory-limit-exceeded', 'Full'), 'No run was started', { retryable: true }],
    [apiError(401, 'token-not-found', 'Who?'), 'APIFY_TOKEN', { retryable: false }],
    [{ status: 403, body: { error: unapproved } }, approvalUrl, { retryable: false, approvalUrl }],
    [page, 'Bad gateway', { retryable: false }],
  ])('%#', async (reply, words, facts) => {
    let starts = 0;
    const result = await (await guardOnApi({ handlers: [route(START, () => ++starts && reply)] })).call();
    const error = { kind: 'transport', message: expect.stringContaining(words), ...facts };
    expect([errorIn(result), starts]).toMatchObject([error, 1]);
    expect(JSON.stringify(result)).not.toContain(TOKEN);
  });
});

describe('while rows are read', () => {
  test('a refusal is not retryable', async () => {
    const { call } = await guardOnApi({ handlers: [route(ITEMS, () => apiError(403, 'no', 'No.'))] });
    expect(errorIn(await call())).toMatchObject({ kind: 'transport', retryable: false });
  });

  test('an unreachable Apify is retryable', async () => {
    const goingDown = route(ITEMS, () => api.close());
    const { api, call } = await guardOnApi({ handlers: [goingDown] });
    expect(errorIn(await call())).toMatchObject({
      retryable: true,
      message: expect.stringContaining('Cannot reach'),
      runId: expect.any(String),
    });
  });
});

describe('a large integer goes to Apify and comes back exactly', () => {
  const ID = '1790000000000000123';
  const CALL = `{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"salary_benchmark","arguments":{"id":${ID}}}}`;

  async function echoingGuard() {
    let input: Buffer;
    const handlers = [
      route(START, ({ body }) => {
        input = body;
      }),
      route(ITEMS, () => ({ body: Buffer.from(`[${input}]`) })),
    ];
    const actor = actorFromSchema(inputSchema({ id: { type: 'integer' } }), { name: 'user/jobs' });
    const changes = { ask: { id: {} }, pin: {}, expect: {}, select: undefined };
    return (await guardOnApi({ handlers, actor, changes })).guard;
  }

  function expectExact(line) {
    const { content, structuredContent } = JSON.parse(line).result;
    expect(content[0].text).toContain(`"records":[{"id":${ID}}]`);
    expect(structuredContent).toMatchObject({ requested: { id: ID }, records: [{ id: ID }] });
  }

  test('on stdio, in pieces and after lines that are no message', async () => {
    const [input, output] = [new PassThrough(), new PassThrough({ encoding: 'utf8' })];
    await (await echoingGuard()).connect(stdioTransport(input, output));
    for (const chunk of ['{\n', ' '.repeat(5 * 2 ** 20), `x\n${CALL.slice(0, -9)}`, `${CALL.slice(-9)}\r\n`])
      input.write(chunk);
    let text = '';
    for await (const chunk of output) {
      text += chunk;
      if (text.includes('"result"')) break;
    }
    const [noJson, tooLong, answer] = text.split('\n');
    expect([noJson, tooLong]).toEqual([expect.stringContaining('JSON-RPC'), expect.stringContaining('The limit')]);
    expectExact(answer);
  });

  test('on HTTP', async () => {
    const { url, close } = await listenOnHttp(await echoingGuard(), { port: 0 });
    onTestFinished(close);
    const headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
    const params = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 't', version: '1' } };
    const hello = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params });
    const session = (await fetch(url, { method: 'POST', headers, body: hello })).headers.get('mcp-session-id');
    const reply = await fetch(url, { method: 'POST', headers: { ...headers, 'mcp-session-id': session }, body: CALL });
    expectExact(/^data: (.*"result".*)$/m.exec(await reply.text())[1]);
  });
});
