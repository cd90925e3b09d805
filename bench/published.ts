// How long `apify:user/*` takes to read, from a loopback API that delays each answer as a network would.
import { setTimeout as sleep } from 'node:timers/promises';
import { actorFromSchema, loadTargets } from '../src/index.js';
import { startLoopbackApi } from '../src/run/loopback-api.js';
import { route } from '../src/run/loopback-http.js';
import { sized } from './timing.js';

const DELAY_MS = 100;
const schema = { title: 'Input', type: 'object', schemaVersion: 1, properties: {} };

async function measure(count: number) {
  const items = Array.from({ length: count }, (_, index) => ({ username: 'bench', name: `actor-${index}` }));
  let requests = 0;
  const api = await startLoopbackApi(
    items.map(({ name }) => actorFromSchema(schema, { name: `bench/${name}` })),
    {
      handlers: [
        () => {
          requests++;
          return sleep(DELAY_MS, undefined);
        },
        route('GET /v2/store', () => ({ body: { data: { total: count, offset: 0, count, items } } })),
      ],
    },
  );
  Object.assign(process.env, { APIFY_API_BASE_URL: api.url, APIFY_TOKEN: '' });
  const start = performance.now();
  const targets = await loadTargets('apify:bench/*');
  const seconds = Number(((performance.now() - start) / 1000).toFixed(1));
  await api.close();
  return { 'Actors read': targets.filter(({ kind }) => kind === 'actor').length, requests, seconds };
}

console.log(`Reading published Actors, with ${DELAY_MS} ms for each request`);
console.table([await measure(1), await measure(sized(30)), await measure(sized(200))]);
