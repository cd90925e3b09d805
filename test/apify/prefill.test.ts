import { expect, test } from 'vitest';
import { callOf, reportOn } from '../support/checking.js';
import { field } from '../support/fixtures.js';

const object = (properties, more = {}) => ({ type: 'object', editor: 'schemaBased', properties, ...more });
const city = field({ prefill: 'Oslo' });

test.each([
  ["a switch's prefill", { type: 'boolean', prefill: true, default: false }, true],
  ["a switch's prefill of false", { type: 'boolean', prefill: false, default: true }, false],
  ["a switch's default", { type: 'boolean', default: true }, true],
  [
    "a property's prefill, with the defaults",
    object({ city, unit: field({ default: 'km' }) }),
    { city: 'Oslo', unit: 'km' },
  ],
  ['a nested prefill', object({ near: field(object({ city })) }), { near: { city: 'Oslo' } }],
  ["an object's own prefill", object({ city }, { prefill: { city: 'Rome' } }), { city: 'Rome' }],
  ['no object that lacks what it requires', object({ city, zip: field() }, { required: ['zip'] }), undefined],
])('the daily test sends %s', async (_, value, expected) => {
  const call = callOf(await reportOn({ value }), 'prefill');
  expect([call.arguments.value, call.predicted.verdict]).toEqual([expected, 'accepted']);
});
