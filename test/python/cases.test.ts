import { describe, expect, it } from 'vitest';
import { loadTargets, runActors } from '../../src/index.js';
import { FIRST_LINE, pythonActor } from './actors.js';

const top = "import httpx\nsearch = lambda q: httpx.get('https://shop.test/', params={'q': q}).json()";
const SAVE = "await Actor.push_data({'found': found})";

async function judged(code, options) {
  const report = await runActors(await loadTargets(pythonActor(code, { top, ...options })));
  return report.targets[0];
}

const faultsIn = ({ findings }) => findings.filter(({ severity }) => severity !== 'note').map(({ rule }) => rule);

describe('firstcall run on a Python Actor with nothing installed', () => {
  it('finds nothing in a healthy one', async () => {
    const code = `
if not given['query'].strip():
    await Actor.fail(status_message='Send a query.')
try:
    found = search(given['query'])
except httpx.HTTPError:
    await Actor.fail(status_message='The shop cannot be reached.')
await Actor.push_data({'query': given['query'], 'found': found})`;
    const target = await judged(code, {
      fields: { query: { prefill: 'tea', minLength: 1, pattern: '\\S' } },
      required: ['query'],
    });
    expect(faultsIn(target)).toEqual([]);
    expect(target.undetermined).toBeUndefined();
  });

  it('locates the raise that a listed call meets', async () => {
    const target = await judged(
      `if not given.get('query'): raise ValueError('Send a query.')\nfound = search(given['query'])\n${SAVE}`,
    );
    expect(target.findings.find(({ rule }) => rule === 'listed-call-fails')).toMatchObject({
      severity: 'error',
      message: expect.stringContaining('Send a query.'),
      location: { line: FIRST_LINE },
    });
  });

  it.each([
    ['silent-subject', `found = search(given.get('query') or 'nurse')\n${SAVE}`, {}],
    [
      'default-overrides',
      `found = search(given.get('property_id') or given['url'])\n${SAVE}`,
      { fields: { property_id: { type: 'integer', default: 4711 }, url: { prefill: 'https://shop.test/p/1' } } },
    ],
    ['prefill-fails', "raise ValueError('That day is past.')", { fields: { checkin: { prefill: '2020-01-01' } } }],
    [
      'empty-success',
      "search(given['query'])\nawait Actor.set_value('OUTPUT', {'results': []})",
      { required: ['query'] },
    ],
    [
      'swallowed-failure',
      `try:\n    found = search(given['query'])\n    ${SAVE}\nfinally:\n    await Actor.exit()`,
      { required: ['query'] },
    ],
    [
      'swallowed-failure',
      'from crawlee.crawlers import ParselCrawler\nawait ParselCrawler().run([given["url"]])',
      { fields: { url: { prefill: 'https://shop.test/' } }, required: ['url'] },
    ],
    [
      'ignored-field',
      "await Actor.push_data({'stored': given.get('userDatabase')})",
      { fields: { useDatabase: { type: 'boolean' } } },
    ],
    ['tool-crashes', 'if True print(1)', {}],
  ])('finds %s', async (rule, code, options) => {
    expect(faultsIn(await judged(code, options))).toContain(rule);
  });
});
