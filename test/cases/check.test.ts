import { expect, test } from 'vitest';
import { check, loadTargets } from '../../src/index.js';
import { folderWith } from '../support/fixtures.js';
import { actorWith, CASES, QUERY, search } from './actors.js';
import { expectResult, faultsOf } from './expectations.js';

const checked = async (name, options = {}) =>
  (await check(await loadTargets(folderWith(actorWith(name, CASES[name]))), options)).targets[0];

test.each(Object.keys(CASES))('%s', async (name) =>
  expectResult(await checked(name), CASES[name].faults, CASES[name].first),
);

test.each([
  ['one-of', 'warning no-subject id'],
  ['past-prefill', 'warning prefill-fails checkin'],
  ['default-in-english', 'warning silent-subject searchTerm'],
])('without its code, %s gets %s', async (name, fault) => {
  expect(faultsOf(await checked(name, { code: false }))).toEqual([fault, 'unchecked: only schemas were asked for']);
});

const reportOnCode = async (actor) => (await check(await loadTargets(folderWith(actorWith('a', actor))))).targets[0];

test('an Actor that turns down a made-up URL, and then asks for another field, is not at fault', async () => {
  const fields = { city: { default: 'Cork' }, startUrls: { type: 'array', editor: 'stringList' } };
  const code = `const [url] = input.startUrls ?? [];
    if (url && !url.includes('homes.')) await Actor.fail('Skipped ' + url + '. Provide at least one city.');
    ${search('{ city: input.city }')}`;
  expect((await reportOnCode({ fields, code })).findings.map(({ rule }) => rule)).not.toContain('listed-call-fails');
});

test('one subject is not said to be needed where another could not be followed', async () => {
  const code = `if (!input.url && !input.query) await Actor.fail('Nothing to do.');
    ${search('{ q: input.query ?? parse(input.url).domain }')}`;
  const fields = { query: { prefill: 'tea' }, url: { prefill: 'https://example.org/' } };
  const { findings } = await reportOnCode({ fields, code, imports: "import { parse } from 'tldts';" });
  expect(findings.find(({ rule }) => rule === 'listed-call-fails').data).toMatchObject({ kind: 'other', fields: [] });
});

test("a form that fails for want of the author's own variable, whatever its name, is no error", async () => {
  const code = `const account = input.account ?? process.env.GOOGLE_SA;
    if (!account) throw new Error('It has no built-in login.');
    if (!input.account) throw new Error('The built-in login is malformed.');
    ${search('{ q: input.query }')}`;
  const report = await reportOnCode({ fields: { ...QUERY, account: {} }, required: ['query'], code });
  expect(report.code.doubt).toEqual({ code: 'variable-needed', data: { names: ['GOOGLE_SA'] } });
});
