import * as fc from 'fast-check';
import { anyValue } from '../support/generators.ts';

const maybe = (fields) => fc.record(fields, { requiredKeys: [], noNullPrototype: true });
const always = (fields) => fc.record(fields, { noNullPrototype: true });
const both = (fixed, ...parts) => fc.tuple(...parts).map((made) => Object.assign({}, fixed, ...made));
const rarely = (part, odds = 12) => fc.oneof({ weight: odds, arbitrary: fc.constant({}) }, part);
const oneIn = (odds, ...parts) => rarely(fc.constantFrom(...parts), odds);

const key = fc.constantFrom('query', 'limit', 'Mode', 'type', 'items', 'description', 'a.b', 'constructor', 'é');
const prose = fc.oneof(
  { weight: 6, arbitrary: fc.constantFrom('A field.', 'Žluťoučký "kůň"\n😀') },
  fc.integer({ min: 500, max: 3000 }).map((length) => 'x'.repeat(length)),
);
const text = maybe({ title: fc.constant('Title'), description: prose });
const manyChoices = Array.from({ length: 240 }, (_, n) => `choice-number-${n}`);

const leaf = fc.oneof(
  both(
    { type: 'string' },
    text,
    maybe({ default: fc.constant('abc'), minLength: fc.nat(2), examples: fc.constant(['abc']) }),
    oneIn(4, { format: 'date' }, { pattern: '^a' }, { enum: ['abc', 'b'] }, { enum: manyChoices }),
    oneIn(30, { format: 'uri' }, { pattern: '^[\\u{1F600}-\\u{1F64F}]$' }),
  ),
  both(
    {},
    always({ type: fc.constantFrom('integer', 'number') }),
    text,
    maybe({ default: fc.nat(9), maximum: fc.constant(50) }),
  ),
  both({ type: 'boolean' }, text, maybe({ default: fc.boolean() })),
  both(
    {},
    text,
    fc.constantFrom(
      { type: ['string', 'null'] },
      { type: ['integer', 'null'], default: null },
      { type: ['string', 'integer'] },
      { type: 'object' },
      { enum: ['a', 1] },
      { const: 'a' },
      { minimum: 3 },
      { $ref: '#/$defs/used' },
      {},
    ),
  ),
);

function objectOf(field, root = {}) {
  const fields = fc.uniqueArray(fc.tuple(key, field, fc.boolean()), { maxLength: 4, selector: ([name]) => name });
  return both(
    { type: 'object', ...root },
    fields.map((made) => ({
      properties: Object.fromEntries(made),
      required: made.filter(([, , isRequired]) => isRequired).map(([name]) => name),
    })),
    oneIn(2, { additionalProperties: false }),
    oneIn(20, { additionalProperties: true }, { additionalProperties: { type: 'string' } }),
    oneIn(20, { required: ['undeclared'] }, { minProperties: 1 }, { patternProperties: { '^x': { type: 'string' } } }),
  );
}

const { field } = fc.letrec((tie) => {
  const branches = fc.array(tie('field'), { minLength: 1, maxLength: 2 });
  return {
    field: fc.oneof(
      { maxDepth: 4 },
      { weight: 30, arbitrary: leaf },
      { weight: 7, arbitrary: both({}, text, objectOf(tie('field'))) },
      {
        weight: 7,
        arbitrary: both({ type: 'array' }, text, always({ items: tie('field') }), maybe({ minItems: fc.nat(2) })),
      },
      { weight: 3, arbitrary: both({}, text, always({ anyOf: branches })) },
      fc.oneof(always({ oneOf: branches }), always({ allOf: branches })),
      fc.constantFrom(
        true,
        { type: 'array' },
        { type: 'array', items: true },
        { type: 'array', items: [{ type: 'string' }] },
        { type: 'array', prefixItems: [{ type: 'string' }] },
        { type: 'array', items: { type: 'string' }, uniqueItems: true },
        { $ref: '#/$defs/used', minLength: 1 },
      ),
    ),
  };
});

const alternatives = fc.array(objectOf(leaf), { minLength: 2, maxLength: 2 });
const definition = fc.oneof(leaf, objectOf(leaf)).filter((schema) => !schema.$ref);

/** Input schemas of any MCP server: references, unions, tuples, odd names and sizes on both sides of Codex's limit. */
export const anyJsonSchema = both(
  {},
  objectOf(field),
  always({ $defs: always({ used: definition, unused: leaf }) }),
  rarely(fc.oneof(always({ anyOf: alternatives }), always({ oneOf: alternatives }), always({ allOf: alternatives }))),
  oneIn(3, { $schema: 'http://json-schema.org/draft-07/schema#' }),
).map((schema) => JSON.parse(JSON.stringify(schema)));

const KEYWORDS = `type description enum items properties required additionalProperties anyOf oneOf allOf $ref $defs
  pattern default minItems`.split(/\s+/);
const garbled = fc.dictionary(fc.constantFrom(...KEYWORDS), anyValue, {
  minKeys: 1,
  maxKeys: 2,
  noNullPrototype: true,
});

/** Schemas with any JSON value under a keyword, at the root or in a field. */
export const anyBrokenSchema = fc.oneof(
  both({ type: 'object' }, garbled),
  both({ type: 'object' }, always({ properties: always({ field: fc.oneof(both({}, leaf, garbled), anyValue) }) })),
);
