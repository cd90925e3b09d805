import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { inferKind } from '../src/engine/subjects.js';
import { check, loadTargets } from '../src/index.js';
import { CORPUS, field, hasCorpus } from './support/fixtures.js';

test.each([
  ['searchQueries', { type: 'array', editor: 'stringList' }, false, 'subject'],
  ['pages', { type: 'array', editor: 'requestListSources' }, false, 'subject'],
  ['roles', { editor: 'textarea' }, false, 'subject'],
  ['year', { type: 'integer' }, true, 'subject'],
  ['model', { description: "The vehicle's model." }, true, 'subject'],
  ['model', { description: 'The OpenAI model.' }, true, 'setting'],
  ['maxUrls', { type: 'integer' }, true, 'setting'],
  ['webhookUrl', {}, false, 'setting'],
  ['apiKey', {}, true, 'setting'],
  ['mode', { enum: ['a', 'b'] }, true, 'setting'],
  ['storeUrls', { description: 'Shops to scrape.' }, true, 'subject'],
  ['q', {}, false, 'subject'],
  ['who', { title: 'Profile handles' }, false, 'subject'],
  ['message', { description: 'The message to send.' }, true, 'subject'],
  ['countries', { type: 'array' }, true, 'setting'],
  ['city', { description: 'Optional city filter.' }, false, 'setting'],
  ['ingestUrl', { title: 'Ingest endpoint' }, false, 'setting'],
  ['sources', { description: 'Which boards to scrape.' }, false, 'setting'],
  ['city', {}, false, 'subject', { followsSubject: true, isNextToSubject: true }],
  ['city', {}, false, 'setting', { followsSubject: true }],
  ['city', { default: 'Oslo' }, false, 'subject', { followsSubject: true }],
  ['keywords', {}, false, 'setting', { followsSubject: true, section: 'Filters' }],
  ['viewUrl', {}, false, 'setting', { followsSubject: true, followsRequiredSubject: true }],
])('%s %j (required: %s) is a %s', (name, keywords, isRequired, kind, place = {}) => {
  expect(inferKind(name, field(keywords), isRequired, place).kind).toBe(kind);
});

/**
 * The labels are model-labelled, and the inference was tuned only on `tuning`. The other floors are the figures
 * in docs/measurements.md, which together fall short of the goal of 90% and 80%.
 */
test.skipIf(!hasCorpus).each([
  ['tuning', 0.9, 0.8],
  ['held-out', 0.68, 0.57],
  ['familiar', 0.99, 0.92],
])('precision and recall on the %s labels', async (set, leastPrecision, leastRecall) => {
  const labels = readFileSync(`test/labels/${set}.tsv`, 'utf8')
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => line.split('\t'));
  const { targets } = await check(await loadTargets(join(CORPUS, 'actors')));
  const pairs = labels.map(([actor, name, labelled]) => {
    const { fields } = targets.find(({ path }) => path?.includes(`/actors/${actor}/`));
    return { labelled, inferred: fields.find((candidate) => candidate.name === name).kind };
  });
  const hits = pairs.filter(({ labelled, inferred }) => labelled === 'subject' && inferred === 'subject').length;
  const precision = hits / pairs.filter(({ inferred }) => inferred === 'subject').length;
  const recall = hits / pairs.filter(({ labelled }) => labelled === 'subject').length;
  console.log(`${set}: ${pairs.length} fields, precision ${precision.toFixed(3)}, recall ${recall.toFixed(3)}`);
  expect(pairs.length).toBeGreaterThanOrEqual(200);
  expect(precision).toBeGreaterThanOrEqual(leastPrecision);
  expect(recall).toBeGreaterThanOrEqual(leastRecall);
});
