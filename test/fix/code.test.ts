import { describe, expect, test } from 'vitest';
import { compareVersions } from '../../src/diff/compare.js';
import { faultInCalls } from '../../src/fix/prove.js';
import { Versions } from '../../src/fix/versions.js';
import { applyFix, check, loadTargets } from '../../src/index.js';
import { actorWith, search } from '../cases/actors.js';
import { folderWith } from '../support/fixtures.js';
import { planFor, plansAt } from './plans.js';

const ask = { subjects: 'ask' };
const insist = (...names) =>
  names.map((name) => `if (!input.${name}) await Actor.fail('${name} is missing.');`).join('\n');

/** Writes the repairs, sees that a second run has none, and gives what `check` then finds. */
async function fixed(actor, options = {}) {
  const result = await planFor(actorWith('a', actor), options);
  applyFix(result.plan);
  expect((await plansAt(result.folder, options)).flatMap(({ repairs }) => repairs)).toEqual([]);
  const [{ findings }] = (await check(await loadTargets(result.folder))).targets;
  return { ...result, found: findings.map(({ severity, rule, field }) => `${severity} ${rule} ${field}`) };
}

describe('--subjects ask', () => {
  const translator = {
    fields: { text: { prefill: 'Hello' }, source: { default: 'en' }, target: { default: 'es' } },
    code: `${insist('text', 'source', 'target')}\n${search('{ q: input.text, from: input.source, to: input.target }')}`,
  };
  const allSubjects = { targets: { a: { subjects: ['text', 'source', 'target'] } } };

  test.each([
    ['as it is', {}],
    ['with its languages taken for subjects', { config: allSubjects }],
    ['with its code unseen', { config: allSubjects, code: false }],
  ])('leaves a translator %s able to take {"text":"Hello"}', async (_, options) => {
    const { accepts, properties } = await fixed(translator, { ...ask, ...options });
    expect([accepts({ text: 'Hello' }), properties.source.default, properties.target.default]).toEqual([
      true,
      'en',
      'es',
    ]);
  });

  test('requires each of two subjects whose defaults the code repeats', async () => {
    const fields = { keyword: { default: 'welder' }, location: { default: 'Bergen' } };
    const code = search("{ q: input.keyword ?? 'welder', near: input.location ?? 'Bergen' }");
    const config = { targets: { a: { subjects: ['keyword', 'location'] } } };
    expect((await fixed({ fields, code }, { ...ask, config })).required).toEqual(['keyword', 'location']);
  });

  test('says which call needs a default', async () => {
    const { reasons } = await fixed(translator, { ...ask, config: allSubjects });
    expect(reasons).toContain('source keeps its default: {"text":"Hello"} works, and the code needs it there');
  });

  test.each([
    ['that the description invites', 'The query. Leave empty when paging.', []],
    ['of a required field that the description invites', 'The query. Leave empty when paging.', ['q']],
    ['that only the code invites', 'The query.', ['q']],
  ])('does not refuse a blank %s', async (_, description, required) => {
    const code = `if (!input.q && !input.next_page_token) await Actor.fail('Give q or next_page_token.');
      ${search('input.next_page_token ? { page: input.next_page_token } : { q: input.q }')}`;
    const fields = { q: { prefill: 'tea', description }, next_page_token: {} };
    const { accepts } = await fixed({ fields, required, code }, ask);
    expect(accepts({ q: '', next_page_token: 'abc' })).toBe(true);
  });

  test.each([
    ['insists on', `${insist('query')}\n${search('{ q: input.query }')}`],
    ['passes on unchecked', search('{ q: input.query }')],
    ['has a fallback for', search("{ q: input.query ?? 'boots' }")],
  ])('requires the one subject, which the code %s', async (_, code) => {
    const { required, properties, found, changes } = await fixed(
      { fields: { query: { default: 'boots' } }, code },
      ask,
    );
    expect([required, properties.query.default, properties.query.prefill, found]).toEqual([
      ['query'],
      undefined,
      'boots',
      [],
    ]);
    expect(changes[0]).toMatchObject({ field: 'query', arguments: {} });
  });

  test('does not require a subject that one mode does without', async () => {
    const fields = { query: { default: 'boots' }, mode: { enum: ['search', 'trending'], default: 'search' } };
    const code = `if (input.mode === 'search') { ${insist('query')} }
      ${search("input.mode === 'search' ? { q: input.query } : { top: 1 }")}`;
    const { accepts, properties, reasons } = await fixed({ fields, code }, ask);
    expect([accepts({ mode: 'trending' }), properties.query.default]).toEqual([true, 'boots']);
    expect(reasons).toContain('a new listed-call-fails error');
  });

  test.each([
    ['does without it', '...(input.location && { near: input.location })', undefined],
    ['would send "undefined"', 'near: input.location', 'Oslo'],
  ])('a second subject loses its default only if the code %s', async (_, part, value) => {
    const fields = { query: { prefill: 'tea' }, location: { default: 'Oslo' } };
    const { properties, required } = await fixed(
      { fields, required: ['query'], code: search(`{ q: input.query, ${part} }`) },
      ask,
    );
    expect([properties.location.default, required]).toEqual([value, ['query']]);
  });

  test('keeps a default that the code uses only after its request', async () => {
    const fields = { query: { prefill: 'tea' }, location: { default: 'Any' } };
    const code = `const { items = [] } = await (await fetch('https://api.example.com/?q=' + input.query)).json();
      await Actor.pushData(items.filter(({ city }) => input.location === 'Any' || city === input.location));`;
    const { properties, reasons } = await fixed({ fields, required: ['query'], code }, ask);
    expect([properties.location.default, reasons]).toEqual(['Any', expect.stringContaining('does not show')]);
  });

  test.each([
    ['skips', '.filter(Boolean)', true],
    ['searches for', '', false],
  ])('a blank among the items of a list, which the code %s', async (_, filter, isTaken) => {
    const fields = { keywords: { type: 'array', editor: 'stringList', prefill: ['tea'] } };
    const code = search(`{ q: input.keywords${filter}[0] }`);
    const { accepts } = await fixed({ fields, required: ['keywords'], code }, ask);
    expect(accepts({ keywords: ['', 'tea'] })).toBe(isTaken);
  });

  test('takes away a default that overrides a subject, and says that one of the two is needed', async () => {
    const fields = { query: { default: 'boots' }, url: { prefill: 'https://example.com/hats' } };
    const code = `if (!input.query && !input.url) await Actor.fail('Give a query or a url.');
      ${search('{ q: input.query ?? input.url }')}`;
    const { properties, found, accepts } = await fixed({ fields, code }, ask);
    expect([properties.query.default, accepts({ query: '', url: 'https://example.com/' })]).toEqual([undefined, true]);
    expect(found.filter((finding) => !finding.startsWith('note'))).toEqual([]);
    expect(properties.url.description).toBe('A field. One of `query` or `url` is required.');
  });
});

describe('--subjects example', () => {
  const actor = { fields: { query: { prefill: 'tea' } }, code: `${insist('query')}\n${search('{ q: input.query }')}` };

  test('leaves alone an Actor that rightly requires its subject', async () => {
    expect(await fixed({ ...actor, required: ['query'] }, { subjects: 'example' })).toMatchObject({
      isUnchanged: true,
      skipped: [],
    });
  });

  test('makes {} work where the listing allows it and the code does not', async () => {
    const { properties, required } = await fixed(actor, { subjects: 'example' });
    expect([properties.query.default, required]).toEqual(['tea', []]);
  });
});

describe('a field that the code needs', () => {
  test('becomes required, and loses a blank default', async () => {
    const fields = { query: { prefill: 'tea' }, city: { prefill: 'Oslo', default: '' } };
    const code = `${insist('query', 'city')}\n${search('{ q: input.query, near: input.city }')}`;
    const { required, found, changes } = await fixed({ fields, code });
    expect([required, changes, found.filter((finding) => !finding.startsWith('note'))]).toEqual([
      ['query', 'city'],
      [],
      [],
    ]);
  });

  test.each([
    ['works without it', ''],
    ['needs another field', `else { ${insist('appId')} }`],
  ])('stays optional where one mode %s, and the fault is listed with its line', async (_, otherwise) => {
    const fields = { query: { prefill: 'tea' }, mode: { enum: ['search', 'top'], default: 'search' }, appId: {} };
    const code = `if (input.mode === 'search') { ${insist('query')} }\n${otherwise}\n${search('{ q: input.query ?? "" }')}`;
    const { isUnchanged, reasons, codeFaults } = await fixed({ fields, code });
    expect([isUnchanged, reasons]).toEqual([true, expect.stringMatching(/query stays optional: .*"mode":"top"/)]);
    expect(codeFaults).toContainEqual(expect.objectContaining({ location: expect.objectContaining({ line: 4 }) }));
  });

  test('stays optional where a variable can stand in for it', async () => {
    const code = `const key = input.apiKey || process.env.SEARCH_KEY;
      if (!key) await Actor.fail('apiKey is missing.'); ${search('{ q: input.query, key }')}`;
    const fields = { query: { prefill: 'tea' }, apiKey: { isSecret: true } };
    expect((await fixed({ fields, required: ['query'], code })).required).toEqual(['query']);
  });

  test('is left as it is with code: false', async () => {
    const actor = { code: `${insist('query')}\n${search('{ q: input.query }')}` };
    expect([(await fixed(actor, { code: false })).required, (await fixed(actor)).required]).toEqual([[], ['query']]);
  });
});

test('a setting leaves required, though the call that this lets through shows an older fault in the code', async () => {
  const fields = { mode: { enum: ['search', 'top'], default: 'search' }, query: { prefill: 'tea' } };
  const code = `if (input.mode === 'search') { ${insist('query')} }\n${search('{ q: input.query ?? "" }')}`;
  expect((await fixed({ fields, required: ['mode'], code })).required).toEqual([]);
});

test('where one of two fields is needed, both descriptions say so, and the error becomes a note', async () => {
  const fields = { id: { prefill: 'A17' }, ids: { type: 'array', editor: 'stringList', description: 'Several' } };
  const code = `if (!input.id && !input.ids?.length) await Actor.fail('Give an id or ids.');
    ${search('{ id: input.id ?? input.ids[0] }')}`;
  const { properties, found, required } = await fixed({ fields, code });
  expect([properties.id.description, properties.ids.description, required]).toEqual([
    'A field. One of `id` or `ids` is required.',
    'Several. One of `id` or `ids` is required.',
    [],
  ]);
  expect(found).toContain('note listed-call-fails id');
});

describe('dates that go stale', () => {
  const date = (prefill, dateType = 'absoluteOrRelative') => ({ editor: 'datepicker', dateType, prefill });
  const stay = (sign, dateType) => ({
    fields: { checkin: date('2020-05-01', dateType), checkout: date('2020-05-04', dateType) },
    required: ['checkin', 'checkout'],
    code: `const day = (text) => /days$/.test(text) && ${sign}
        ? new Date(Date.now() + ${sign} * parseInt(text) * 864e5).toISOString().slice(0, 10) : text;
      const [from, to] = [day(input.checkin), day(input.checkout)];
      if (Date.parse(from) < Date.now()) await Actor.fail('The stay is past.');
      ${search('{ from, to }')}`,
  });

  test('become relative together, and keep their distance', async () => {
    const { properties, found } = await fixed(stay(1));
    expect([properties.checkin.prefill, properties.checkout.prefill]).toEqual(['14 days', '17 days']);
    expect(found.join()).not.toContain('prefill-fails');
  });

  test.each([
    ['the editor takes only absolute dates', stay(1, 'absolute'), {}, '"dateType"'],
    ['the code passes the words on', stay(0), {}, 'the code does not turn'],
    ['the code counts backwards', stay(-1), {}, 'the code does not turn'],
    ['the code is unseen', stay(1), { code: false }, 'not checked'],
  ])('stay where %s', async (_, actor, options, words) => {
    expect(await fixed(actor, options)).toMatchObject({ isUnchanged: true, reasons: expect.stringContaining(words) });
  });
});

test('the proof refuses an edit that makes a working call fail in the code', async () => {
  const code = `${insist('city')}\n${search('{ q: input.query, near: input.city }')}`;
  const fields = { query: { prefill: 'tea' }, city: { default: 'Oslo' } };
  const [target] = await loadTargets(folderWith(actorWith('a', { fields, required: ['query'], code })));
  const schema = structuredClone(target.actor.schema);
  delete schema.properties.city.default;
  const versions = new Versions(target, undefined, true);
  const [before, after] = [
    await versions.check(),
    await versions.check({ ...target, actor: { ...target.actor, schema } }),
  ];
  const comparison = await compareVersions(before.examination, after.examination, versions.executor);
  await versions.close();
  expect(faultInCalls([{ field: 'city', intends: 'omission' }], before, comparison)).toMatch(
    /would break a call: \{"query":"tea"\} worked before/,
  );
});

test("a schema's error that no repair mends is listed, and one that is mended is not", async () => {
  const fields = { sort: { enum: ['', 'new'], default: '' }, limit: { type: 'integer', default: 5 } };
  const { plan } = await planFor(actorWith('a', { fields, required: ['limit'], code: search('{}') }));
  expect(plan.schemaFaults.map(({ rule, field }) => [rule, field])).toEqual([['own-value-rejected', 'sort']]);
});
