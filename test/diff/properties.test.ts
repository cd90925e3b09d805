import { Ajv2020 } from 'ajv/dist/2020.js';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { examineTarget } from '../../src/check.js';
import { compareSchemas } from '../../src/diff/compare.js';
import { simulateCall } from '../../src/index.js';
import { object, tool } from './support.js';

const seed = Number(process.env.FIRSTCALL_SEED ?? 17);
const numRuns = Number(process.env.FIRSTCALL_RUNS ?? 60);
const small = fc.integer({ min: 0, max: 5 });
const some = (fields, type) => fc.record({ type: fc.constant(type), ...fields }, { requiredKeys: ['type'] });
const ordered = (low, high) => (schema) => !(schema[low] > schema[high]);
const PATTERNS = ['^[a-c]*$', '^[ab]*$', '^[a-c1]*$', '^a'];

const text = some({ minLength: small, maxLength: small, pattern: fc.constantFrom(...PATTERNS) }, 'string').filter(
  (schema) => ordered('minLength', 'maxLength')(schema) && schema.maxLength !== 0,
);
const number = (type) => some({ minimum: small, maximum: small }, type).filter(ordered('minimum', 'maximum'));
const choice = fc.subarray(['a', 'b', 'c', 'ab'], { minLength: 1 }).map((values) => ({ type: 'string', enum: values }));
const scalar = fc.oneof(text, number('integer'), number('number'), choice, fc.constant({ type: 'boolean' }));

const objectOf = (inner) =>
  fc
    .tuple(fc.array(inner, { minLength: 1, maxLength: 3 }), fc.subarray(['k0', 'k1', 'k2']))
    .map(([fields, required]) => {
      const properties = Object.fromEntries(fields.map((field, at) => [`k${at}`, field]));
      return object(
        properties,
        required.filter((key) => key in properties),
      );
    });
const listOf = (inner) =>
  fc
    .tuple(inner, fc.record({ minItems: fc.nat(2), maxItems: fc.integer({ min: 2, max: 3 }) }, { requiredKeys: [] }))
    .map(([items, bounds]) => ({ type: 'array', items, ...bounds }));
const schemaOf = (depth) =>
  depth === 0
    ? scalar
    : fc.oneof(
        scalar,
        objectOf(schemaOf(depth - 1)),
        listOf(schemaOf(depth - 1)),
        fc.tuple(schemaOf(depth - 1), scalar).map((anyOf) => ({ anyOf })),
      );

/** A schema with one or two of its parts, at any depth, replaced or given other terms. */
function edited(schema, replacement) {
  const within = (key, inner, rebuild) => edited(inner, replacement).map((changed) => rebuild(changed, key));
  if (schema.properties) {
    const keys = Object.keys(schema.properties);
    const edit = (key) => within(key, schema.properties[key], (changed) => ({ [key]: changed }));
    const field = fc.constantFrom(...keys).chain(edit);
    return fc.tuple(field, fc.option(field), fc.option(fc.subarray(keys), { freq: 2 })).map(([one, two, required]) => ({
      ...schema,
      properties: { ...schema.properties, ...one, ...two },
      required: required ?? schema.required,
    }));
  }
  if (schema.items)
    return fc.oneof(
      within(0, schema.items, (items) => ({ ...schema, items })),
      listOf(fc.constant(schema.items)),
      replacement,
    );
  if (schema.anyOf)
    return fc.oneof(
      within(0, schema.anyOf[0], (first) => ({ anyOf: [first, schema.anyOf[1]] })),
      fc.constantFrom(...schema.anyOf),
    );
  return replacement;
}

/** Values near a schema, made without the product's own code. The old version's validator picks the valid ones. */
function valuesOf(schema) {
  if (schema.anyOf) return fc.oneof(...schema.anyOf.map(valuesOf));
  if (schema.enum) return fc.constantFrom(...schema.enum);
  const { type, minimum = -2, maximum = 8, minLength = 0, maxLength = 7, minItems = 0, maxItems = 4 } = schema;
  if (type === 'boolean') return fc.boolean();
  if (type === 'integer') return fc.integer({ min: minimum, max: maximum });
  if (type === 'number') return fc.integer({ min: minimum * 4, max: maximum * 4 }).map((quarters) => quarters / 4);
  if (type === 'array') return fc.array(valuesOf(schema.items), { minLength: minItems, maxLength: maxItems });
  if (type === 'string')
    return fc.string({ unit: fc.constantFrom(...(schema.pattern ? 'aaabbc1' : 'abc1 Z')), minLength, maxLength });
  const fields = Object.entries(schema.properties).map(([key, inner]) => [key, valuesOf(inner)]);
  return fc.record(Object.fromEntries(fields), { requiredKeys: schema.required, noNullPrototype: true });
}

async function holdsBothWays(roots, replacement, targetOf, validatorOf) {
  const cases = roots.chain((old) => fc.tuple(fc.constant(old), fc.noShrink(edited(old, replacement))));
  let broken = 0;
  await fc.assert(
    fc.property(cases, async ([old, now]) => {
      const [took, takes] = [validatorOf(old), validatorOf(now)];
      const { breaks, doubt } = compareSchemas(examineTarget(targetOf(old)), examineTarget(targetOf(now)));
      expect(doubt).toBeUndefined();
      for (const { data } of breaks) {
        expect(took(data.arguments), JSON.stringify(data)).toBe(true);
        if (data.kind !== 'field-gone' || data.isRefused)
          expect(takes(data.arguments), JSON.stringify(data)).toBe(false);
      }
      // Without the fields that were reported, the two versions must agree on every generated call.
      const reported = new Set(breaks.map(({ field }) => field));
      const rest = { ...now, properties: { ...now.properties } };
      for (const key of reported) rest.properties[key] = old.properties[key];
      rest.required = now.required.filter((key) => !reported.has(key));
      const takesRest = validatorOf(rest);
      for (const args of await fc.sample(valuesOf(old), { seed, numRuns: 60 }))
        if (took(args)) expect(takesRest(args), JSON.stringify(args)).toBe(true);
      broken += Number(breaks.length > 0);
    }),
    { seed, numRuns, endOnFailure: true },
  );
  expect(broken).toBeGreaterThan(numRuns / 4);
  expect(broken).toBeLessThan(numRuns);
}

test('for any tool, each reported call breaks, and no generated call breaks unreported', async () => {
  const ajv = new Ajv2020({ strict: false, validateSchema: false });
  await holdsBothWays(objectOf(schemaOf(3)), schemaOf(1), tool, (schema) => ajv.compile(schema));
});

test('the same holds for an Actor, whose server coerces what it can', async () => {
  const editors = { string: 'textfield', array: 'json', object: 'json' };
  const field = (schema, title) => ({
    ...schema,
    title,
    description: 'A field.',
    editor: schema.enum ? 'select' : editors[schema.type],
    ...(schema.properties && { properties: fieldsOf(schema) }),
  });
  const fieldsOf = ({ properties }) =>
    Object.fromEntries(Object.entries(properties).map(([key, inner]) => [key, field(inner, key)]));
  const actorOf = (schema) => ({
    name: 'user/actor',
    description: '',
    schema: JSON.parse(JSON.stringify({ ...schema, title: 'Input', schemaVersion: 1, properties: fieldsOf(schema) })),
  });
  await holdsBothWays(
    objectOf(fc.oneof(scalar, objectOf(scalar), listOf(number('integer')))),
    scalar,
    actorOf,
    (schema) => {
      const actor = actorOf(schema);
      return (args) => simulateCall(actor, args).verdict === 'accepted';
    },
  );
});
