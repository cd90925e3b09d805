import { expect, test } from 'vitest';
import { inferKind } from '../src/engine/subjects.js';
import { field } from './support/fixtures.js';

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
