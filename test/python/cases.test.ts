import { expect, test } from 'vitest';
import { loadTargets, runActors } from '../../src/index.js';
import { CASES, QUERY } from '../cases/actors.js';
import { expectResult } from '../cases/expectations.js';
import { FIRST_LINE, pythonActor } from './actors.js';

/** `search` asks an upstream, and ends well in every way: with rows, or with the reason why there are none. */
const top = `
import datetime, httpx, re
from urllib.parse import urlparse
from apify import Actor

fail = lambda message: Actor.fail(status_message=message)
rows = lambda about, count=2: Actor.push_data([{'about': about, 'rank': rank} for rank in range(count)])
today = str(datetime.date.today())

async def search(when_empty='Nothing matched the search.', **params):
    response = httpx.get('https://api.example.com/search', params=params)
    if response.is_error:
        await fail(f'The upstream answered {response.status_code}')
    items = dict(response.json()).get('items', [])
    await Actor.push_data(items)
    await Actor.exit(status_message=None if items else when_empty)`;

const SEARCH = "await search(q=given['query'])";
const BOTH = `if given.get('search') and given.get('startUrls'): await fail('Give search or startUrls, not both.')
await search(q=given.get('search') or json.dumps(given.get('startUrls')))`;

/** The Python code of the cases. Their schemas and right results are those of the JavaScript Actors. */
const CODE = {
  sound: SEARCH,
  'one-of': `if not given.get('id') and not given.get('ids'): raise ValueError('Give an id or ids.')
await search(id=given.get('id') or given['ids'][0])`,
  fallback: "await search(q=given.get('q') or 'nurse', google_domain=given.get('google_domain'))",
  'second-fallback': `if not given.get('query'): await fail('query is required')
await search(q=given['query'], near=given.get('location', 'New York'))`,
  'default-in-german': "await search(hl=given.get('sprache'), q=given.get('suchbegriff'))",
  'default-wins': "await search(id=given.get('property_id') or re.findall('[0-9]+', given.get('url', '')))",
  'past-prefill': "if given['checkin'] < today: await fail('That day is past.')\nawait search(day=given['checkin'])",
  'made-up-dates': `if not today < given['check_in_date'] < given['check_out_date']: await fail('The stay must lie in the future.')
await search(**given)`,
  'own-default-fails': `if '/old' in json.dumps(given['startUrls']): await fail('That page is gone.')
await search(u=json.dumps(given['startUrls']))`,
  'output-only': "await Actor.set_value('OUTPUT', {'query': given['query'], 'results': []})",
  'only-the-prefill': "if given['query'] == 'tea': await rows(given['query'])",
  'strict-filter':
    "await Actor.push_data([{'about': given['query'], 'depth': depth} for depth in (4, 7) if depth >= given['minDepth']])",
  crawler: `from crawlee.crawlers import ParselCrawler
await ParselCrawler().run([source['url'] for source in given['startUrls'] if 'url' in source])`,
  'exit-in-finally': `try:\n    ${SEARCH}\nfinally:\n    await Actor.exit()`,
  'reason-in-log': `if not given['query'].strip(): raise ValueError('query is blank')\n${SEARCH}`,
  'common-word': `await rows((given.get('q') or '').strip() or 'nurse')
await Actor.exit(status_message='Saved 2 rows to the default dataset')`,
  'polite-nothing': "await search('Finished. Please rate us!', q=given['query'])",
  'over-the-limit': "await rows(given['query'], 9)",
  misspelled: "await search(q=given['query'], stored=given.get('userDatabase'))",
  'list-of-urls': "await search(host=urlparse(given['startUrls'][0]['url']).netloc)",
  conflict: BOTH,
  'conflict-stated': BOTH,
  'syntax-error': 'if True print(1)',
  'null-access': "given['query'] + None.x",
};

// Each case takes a dozen processes, so by default only those that the hook has most to do with are run.
const BY_DEFAULT = ['sound', 'one-of', 'crawler', 'exit-in-finally', 'output-only', 'misspelled', 'syntax-error'];

test.each(process.env.FIRSTCALL_ALL_CASES ? Object.keys(CODE) : BY_DEFAULT)('%s in Python', async (name) => {
  const { fields = QUERY, required, faults, run = faults, first: { line, ...first } = {} } = CASES[name];
  const { targets } = await runActors(await loadTargets(pythonActor(CODE[name], { top, fields, required })));
  // The stand-in for Crawlee writes no status message to quote.
  expectResult(targets[0], run, name === 'crawler' ? {} : first);
  if (line) expect(targets[0].findings[0].location).toMatchObject({ line: FIRST_LINE });
});
