import { expect, test } from 'vitest';
import { check } from '../../src/index.js';
import { toolTargets } from '../../src/sources/listing.js';
import { inputSchema } from '../support/fixtures.js';
import { text, tool } from './support.js';

const described = (description, properties = {}) => tool('find', properties, {}, { description });
const unclear = async (targets) =>
  (await check(targets)).targets[0].findings
    .filter(({ rule }) => rule === 'unclear-listing')
    .map(({ message }) => message);

test.each([
  ['no description', described(' ')],
  ['offers "limit"', described('Finds notes. Use `limit` to cap the results.')],
  ['offers "limit"', described('Finds notes, with an optional limit.')],
  ['offers "sort"', described("Finds notes. The 'sort' parameter orders them.")],
  ['its minimum is above its maximum', tool('find', { n: { type: 'integer', minimum: 5, maximum: 1 } })],
  ['refuse its own choices', tool('find', { n: { type: 'integer', enum: ['1', '2'] } })],
  ['requires "id", and allows no such key', tool('find', {}, { required: ['id'], additionalProperties: false })],
  ['offers "2024/01/31"', tool('find', { day: { ...text, format: 'date', description: 'E.g. "2024/01/31".' } })],
])('unclear: %s', async (words, listed) => {
  expect(await unclear(toolTargets([listed]))).toEqual([expect.stringContaining(words)]);
});

test.each([
  described('Finds notes. Use `limit` to cap the results.', { limit: { type: 'integer' } }),
  described('Finds notes, with a limit of 50.'),
  described('Finds notes. Pass `id` to get_note for the text.'),
  tool('find', { day: { ...text, format: 'date', description: 'E.g. "2024-01-31", not "31/01/2024".' } }),
])('clear: %j', async (listed) => {
  expect(await unclear(toolTargets([listed, tool('get_note')]))).toEqual([]);
});

test("an Actor's request list whose description offers plain URLs", async () => {
  const actor = (description) => ({
    name: 'user/actor',
    description: '',
    schema: inputSchema({ startUrls: { type: 'array', editor: 'requestListSources', description } }),
  });
  expect(await unclear([actor('Pages, as in ["https://example.com/a"].')])).toHaveLength(1);
  expect(await unclear([actor('Pages, as in [{"url": "https://example.com/a"}].')])).toEqual([]);
});
