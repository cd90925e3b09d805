import { actorFiles, inputSchema } from '../support/fixtures.js';

export const QUERY = { query: { prefill: 'tea', pattern: '\\S' } };
export const EXIT = 'await Actor.exit();';

/** Asks an upstream, and ends well in every way: with rows, or with the reason why there are none. */
export const search = (query) => `
  const response = await fetch('https://api.example.com/search?' + new URLSearchParams(${query}));
  if (!response.ok) await Actor.fail('The upstream answered ' + response.status);
  const { items = [] } = await response.json();
  await Actor.pushData(items);
  await Actor.exit(items.length > 0 ? undefined : 'Nothing matched the search.');`;

/** The files of an Actor whose code finds `Actor` started and `input` read, on line 4. */
export const actorWith = (name, { fields = QUERY, required = [], code, imports = '', files = {} }) => ({
  ...actorFiles(name, inputSchema(fields, { required })),
  [`${name}/package.json`]: { name, type: 'module', scripts: { start: 'node main.js' } },
  [`${name}/main.js`]: `import { Actor } from 'apify'; ${imports}\nawait Actor.init();\nconst input = await Actor.getInput();\n${code}\n`,
  ...Object.fromEntries(Object.entries(files).map(([path, content]) => [`${name}/${path}`, content])),
});

const URLS = { type: 'array', editor: 'requestListSources' };
const ROWS = (about) => `await Actor.pushData([1, 2].map((rank) => ({ about: ${about}, rank })));`;
const STAY = `const [from, to] = [input.check_in_date, input.check_out_date].map(Date.parse);
  if (!(from > Date.now() && to > from)) await Actor.fail('The stay must lie in the future.');`;
const ONE_OF = `if (!input.id && !input.ids?.length) throw new Error('Give an id or ids.');
  ${search('{ id: input.id ?? input.ids[0] }')}`;
const BOTH = `if (input.search && input.startUrls) await Actor.fail('Give search or startUrls, not both.');
  ${search('{ q: input.search ?? input.startUrls?.[0]?.url ?? "" }')}`;
const MODES = `if (input.mode === 'reviews' && !input.appId) await Actor.fail('appId is required for reviews.');
  ${search('{ q: input.query, app: input.appId ?? "" }')}`;
const MODE = { enum: ['search', 'reviews'], default: 'search' };

/**
 * Each has the errors and warnings that it must get, as "severity rule field", and what the first (or that `at`) must look like.
 * `run` holds what differs when the code runs as a process.
 */
export const CASES = {
  sound: { required: ['query'], code: search('{ q: input.query }'), faults: [] },
  'one-of': {
    fields: { id: { prefill: 'A17' }, ids: { type: 'array', editor: 'stringList', prefill: ['B42'] } },
    code: ONE_OF,
    faults: ['error listed-call-fails id'],
    first: {
      message: /allows \{\}.*Give an id or ids\. It needs one of "id" and "ids"\. The agent sees only FAILED/,
      advice: /Actor\.fail/,
      line: 4,
    },
  },
  'one-of-stated': {
    fields: {
      id: { prefill: 'A17', description: 'One of "id" or "ids" is required.' },
      ids: { type: 'array', editor: 'stringList' },
    },
    code: ONE_OF,
    faults: [],
  },
  'needs-in-german': {
    fields: { stichwort: { prefill: 'Tee' } },
    code: `if (!input.stichwort) await Actor.fail('Bitte etwas angeben.'); ${search('{ q: input.stichwort }')}`,
    faults: ['error listed-call-fails stichwort'],
    first: { message: /Bitte etwas angeben\. It needs "stichwort"\.$/ },
  },
  'logged-and-exited': {
    fields: { scope: {}, spider: {} },
    required: ['scope'],
    code: `try { if (!input.spider) throw new Error('A spider must be provided.'); await import('./' + input.spider + '.js'); }
      catch (error) { console.error('It failed:', error); process.exit(1); }`,
    faults: ['error listed-call-fails spider'],
    first: { message: /is refused: A spider must be provided/ },
  },
  'quiet-guard': {
    code: `if (!input.query) { console.error('need a query'); ${EXIT} } ${search('{ q: input.query }')}`,
    faults: ['error listed-call-fails query'],
    first: { message: /gives up, and reports success\. It needs "query"/ },
  },
  'guard-after-login': {
    code: `await fetch('https://api.example.com/login'); if (!input.query) throw new Error('query is required'); ${search('{ q: input.query }')}`,
    faults: ['error listed-call-fails query'],
  },
  'answer-lacks-field': {
    fields: { ...QUERY, url: {} },
    required: ['query'],
    code: "await fetch('https://api.example.com/' + input.query); await Actor.fail('The answer is missing its url');",
    faults: [],
  },
  'error-row': {
    code: `if (!input.query) { await Actor.pushData({ error: 'query is required' }); ${EXIT} } ${search('{ q: input.query }')}`,
    faults: ['error listed-call-fails query'],
  },
  'no-guard': { code: search('{ q: input.query }'), faults: ['warning listed-call-fails query'] },
  'echoing-guard': {
    fields: { ...QUERY, url: {}, notify: { type: 'boolean' } },
    code: `if (!input.query) await Actor.fail('bad input ' + JSON.stringify(input)); ${search('{ q: input.query, u: input.url ?? "" }')}`,
    faults: ['error listed-call-fails query'],
  },
  'undeclared-name': {
    required: ['query'],
    code: `await fetch('https://api.example.com/' + input.query); await Actor.pushData(formatRows()); ${EXIT}`,
    faults: ['error tool-crashes'],
    first: { message: /formatRows'? is not defined/, line: 4 },
  },
  'own-site': {
    fields: { startUrl: { default: 'https://news.acme.dev/' } },
    code: search('{ page: input.startUrl }'),
    faults: ['warning silent-subject startUrl'],
  },
  'needed-by-mode': {
    fields: { ...QUERY, mode: MODE, appId: {} },
    required: ['query'],
    code: MODES,
    faults: ['error listed-call-fails mode'],
    first: { message: /That choice needs "appId"/, call: 'choice:mode:reviews' },
  },
  'needed-by-default-mode': {
    fields: { mode: MODE, query: { prefill: 'tea', description: 'Used in search mode.' } },
    required: ['mode'],
    code: `if (input.mode === 'search' && !input.query) await Actor.fail('query is required'); ${search("{ q: input.query ?? '' }")}`,
    faults: ['error required-with-default mode', 'error listed-call-fails query'],
  },
  'needed-by-mode-stated': {
    fields: { ...QUERY, mode: MODE, appId: { description: 'The app, for the mode "reviews".' } },
    required: ['query'],
    code: MODES,
    faults: [],
  },
  fallback: {
    fields: { q: { prefill: 'teacher' }, google_domain: { default: 'google.com' } },
    code: `const q = input.q || 'nurse';\n${search('{ q, google_domain: input.google_domain }')}`,
    faults: ['error silent-subject q'],
    first: { message: /fall back to "nurse"/, line: 4 },
  },
  'second-fallback': {
    fields: { query: { prefill: 'tea' }, location: { prefill: 'Oslo' } },
    code: `if (!input.query) await Actor.fail('query is required');
      ${search("{ q: input.query, near: input.location ?? 'New York' }")}`,
    faults: ['error listed-call-fails query', 'error silent-subject location'],
    first: { at: 1, message: /fall back to "New York"/, arguments: { query: 'tea' } },
  },
  'default-in-english': {
    fields: { searchTerm: { default: 'tea' } },
    code: search('{ q: input.searchTerm }'),
    faults: ['error silent-subject searchTerm'],
  },
  'default-in-german': {
    fields: { sprache: { default: 'de' }, suchbegriff: { default: 'Kaffee' } },
    code: search('{ hl: input.sprache, q: input.suchbegriff }'),
    faults: ['error silent-subject suchbegriff'],
  },
  'default-wins': {
    fields: { property_id: { type: 'integer', default: 481516 }, url: {} },
    code: `const idOf = (url) => /\\d+/.exec(url)?.[0]; ${search('{ id: input.property_id ?? idOf(input.url) }')}`,
    faults: ['error default-overrides property_id'],
    first: { message: /answered about 481516/ },
  },
  'default-clashes': {
    fields: { shopId: { type: 'integer', default: 481516 }, search: { description: 'Use this instead of a shop.' } },
    code: `if (input.search && input.shopId) await Actor.fail('Not both.'); ${search('{ of: input.search ?? input.shopId }')}`,
    faults: ['error default-overrides shopId'],
    first: { message: /cannot work, since the default of "shopId"/ },
  },
  'crash-behind-switch': {
    fields: { ...QUERY, withReviews: { type: 'boolean' } },
    required: ['query'],
    code: `if (input.withReviews) input.reviews.length; ${search('{ q: input.query }')}`,
    faults: ['error tool-crashes withReviews'],
    run: [],
  },
  'default-beside-filter': {
    fields: { keyword: { prefill: 'tea' }, shopId: { type: 'integer', default: 481516 } },
    required: ['keyword'],
    code: `const isWanted = (item) => item.includes(input.keyword); ${search('{ id: input.shopId }')}`,
    faults: [],
  },
  'past-prefill': {
    fields: { checkin: { prefill: '2020-03-01' } },
    required: ['checkin'],
    code: `if (Date.parse(input.checkin) < Date.now()) await Actor.fail('That day is past.'); ${search('{ day: input.checkin }')}`,
    faults: ['error prefill-fails checkin'],
  },
  'made-up-dates': {
    fields: { check_in_date: {}, check_out_date: {} },
    required: ['check_in_date', 'check_out_date'],
    code: `${STAY} ${search('input')}`,
    faults: [],
  },
  'own-default-fails': {
    fields: { startUrls: { ...URLS, default: [{ url: 'https://example.com/old' }] } },
    code: `if (input.startUrls[0]?.url?.endsWith('/old')) await Actor.fail('That page is gone.'); ${search('{ u: JSON.stringify(input.startUrls) }')}`,
    faults: ['error prefill-fails'],
  },
  'output-only': {
    required: ['query'],
    code: `await Actor.setValue('OUTPUT', { query: input.query, results: [] }); ${EXIT}`,
    faults: ['error prefill-fails', 'warning empty-success'],
    first: { message: /no row, only the record "OUTPUT", so Apify's daily test does not pass/ },
  },
  'only-the-prefill': {
    required: ['query'],
    code: `if (input.query === 'tea') ${ROWS('input.query')} ${EXIT}`,
    faults: ['warning empty-success query'],
  },
  'strict-filter': {
    fields: {
      ...QUERY,
      minDepth: { type: 'integer', default: 0, minimum: 0, maximum: 100, description: 'From 0 to 100.' },
    },
    required: ['query'],
    code: `await Actor.pushData([4, 7].filter((depth) => depth >= input.minDepth).map((depth) => ({ about: input.query, depth }))); ${EXIT}`,
    faults: ['warning empty-success minDepth'],
    first: { arguments: { minDepth: 100 } },
  },
  crawler: {
    fields: { startUrls: { ...URLS, prefill: [{ url: 'https://example.com/a' }] } },
    required: ['startUrls'],
    imports: "import { CheerioCrawler } from '@crawlee/cheerio';",
    code: `const requestHandler = ({ $ }) => Actor.pushData({ title: $('title').text() });
      await new CheerioCrawler({ requestHandler, maxRequestRetries: 0 }).run(input.startUrls); ${EXIT}`,
    faults: ['warning swallowed-failure'],
    run: ['error swallowed-failure'],
    first: { message: /0 succeeded, 1 failed/ },
  },
  'exit-in-finally': {
    required: ['query'],
    code: `try { ${search('{ q: input.query }')} } finally { ${EXIT} }`,
    faults: ['warning swallowed-failure'],
    run: ['error swallowed-failure'],
  },
  'reason-in-log': {
    fields: { query: { prefill: 'tea' } },
    required: ['query'],
    code: `await Actor.main(async () => { if (!input.query.trim()) throw new Error('query is blank'); ${search('{ q: input.query }')} });`,
    faults: [],
    run: ['warning refusal-not-shown'],
    first: { message: /sees only FAILED.*query is blank/, advice: /Actor\.fail/ },
  },
  'common-word': {
    fields: { q: { prefill: 'teacher' } },
    code: `${ROWS("input.q?.trim() || 'nurse'")} await Actor.exit('Saved 2 rows to the default dataset');`,
    faults: ['error silent-subject q', 'error blank-subject q'],
  },
  'admitted-example': {
    fields: { q: { prefill: 'teacher' } },
    code: `const q = input.q?.trim(); ${ROWS("q || 'nurse'")} await Actor.exit(q ? 'Fertig' : 'Ohne Suchwort zeigen wir ein Beispiel.');`,
    faults: [],
  },
  'polite-nothing': {
    required: ['query'],
    code: search('{ q: input.query }').replace(/items.length > 0.*'/, "'Finished. Please rate us!'"),
    faults: ['warning empty-success'],
    first: { message: /"Finished. Please rate us!" does not tell the agent why/ },
  },
  'polite-nothing-without-prefill': {
    fields: { q: {} },
    required: ['q'],
    code: "await Actor.exit(input.q && 'Finished. Please rate us!');",
    faults: ['warning empty-success'],
  },
  'over-the-limit': {
    fields: { ...QUERY, maxItems: { type: 'integer', default: 3 } },
    required: ['query'],
    code: `await Actor.pushData(Array.from({ length: 9 }, (_, rank) => ({ about: input.query, rank }))); ${EXIT}`,
    faults: ['warning ignored-field maxItems'],
    first: { message: /is 3, and the call gives 9/ },
  },
  misspelled: {
    fields: { ...QUERY, useDatabase: { type: 'boolean' } },
    required: ['query'],
    code: `const useDatabase = input.userDatabase; ${search('{ q: input.query, useDatabase }')}`,
    faults: ['warning ignored-field useDatabase'],
    first: { message: /It reads "userDatabase"/, line: 4 },
  },
  'list-of-urls': {
    fields: { startUrls: { ...URLS, prefill: [{ url: 'https://example.com/a' }] } },
    required: ['startUrls'],
    code: search('{ host: new URL(input.startUrls[0].url).host }'),
    faults: ['warning listed-call-fails startUrls'],
  },
  conflict: {
    fields: { search: { prefill: 'tea' }, startUrls: URLS },
    code: BOTH,
    faults: ['error listed-call-fails search'],
    first: { message: /"search" and "startUrls" work only apart/ },
  },
  'conflict-stated': {
    fields: { search: { prefill: 'tea' }, startUrls: { ...URLS, description: 'Use these instead of a search.' } },
    code: BOTH,
    faults: [],
  },
  'syntax-error': {
    required: ['query'],
    code: 'const count = = 1;',
    faults: ['error tool-crashes'],
    first: { line: 4 },
  },
  'null-access': {
    required: ['query'],
    code: 'input.query + null.x;',
    faults: ['error tool-crashes'],
    first: { line: 4 },
  },
  'crash-on-made-up-value': {
    fields: { city: {} },
    required: ['city'],
    code: `const { lat } = { Oslo: { lat: 60 } }[input.city]; ${search('{ lat }')}`,
    faults: ['error tool-crashes'],
  },
  'huge-rows': {
    required: ['query'],
    code: `${ROWS("input.query + ' leaves'.repeat(12_000)")} ${EXIT}`,
    faults: ['warning oversized-result'],
  },
  'unpriced-event': {
    required: ['query'],
    files: { '.actor/pay_per_event.json': { result: { eventPriceUsd: 0.01 } } },
    code: `${ROWS('input.query')} await Actor.charge({ eventName: 'results' }); ${EXIT}`,
    faults: [],
    run: ['warning unpriced-event'],
  },
};
