import * as fc from 'fast-check';

const maybe = (fields) => fc.record(fields, { requiredKeys: [], noNullPrototype: true });
const always = (fields) => fc.record(fields, { noNullPrototype: true });
const both = (fixed, ...parts) => fc.tuple(...parts).map((made) => Object.assign({}, fixed, ...made));

const word = fc.constantFrom('a', 'b', 'alpha', 'Beta', '5', 'true', '', ' ', 'https://example.com/', 'žluť 😀');
const words = fc.array(word, { maxLength: 3 });
const small = fc.integer({ min: -3, max: 60 });
const count = fc.nat(6);
const pattern = fc.constantFrom('^a', '\\S', '^[a-z]+$', 'a\\-b', '^\\d{2,4}$');
const prose = fc
  .array(fc.constantFrom('Some words ', 'end. ', 'why?\n', 'x'.repeat(90), ' ', '!', '.'), {
    maxLength: 40,
    size: 'max',
  })
  .map((parts) => parts.join(''));
const choices = fc.oneof(
  { weight: 4, arbitrary: fc.uniqueArray(word, { minLength: 1, maxLength: 4 }) },
  fc.integer({ min: 198, max: 203 }).map((length) => Array.from({ length }, (_, n) => `value-${1000 + n}`)),
);
const text = always({ title: fc.constant('Title'), description: prose });
const shown = (value) => maybe({ default: value, prefill: value, nullable: fc.boolean() });

export const anyValue = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(word, small, fc.constantFrom(null, true, false, 1.5, '["a"]', 'value-1000')),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(fc.constantFrom('url', 'useApifyProxy', 'proxyUrls', 'key', 'inner', 'n'), tie('value'), {
      maxKeys: 3,
      noNullPrototype: true,
    }),
  ),
})).value;

const subFields = maybe({
  inner: both({ type: 'string' }, text, maybe({ default: word, pattern, minLength: count })),
  n: both({ type: 'integer' }, text, maybe({ default: small, minimum: small, nullable: fc.boolean() })),
});
const subSchema = both({}, always({ properties: subFields }), maybe({ additionalProperties: fc.boolean() }));
const proxy = fc.constantFrom(
  {},
  { useApifyProxy: true },
  { useApifyProxy: false },
  { useApifyProxy: true, apifyProxyGroups: ['GOOGLE_SERP'] },
  { useApifyProxy: true, apifyProxyCountry: 'us' },
);
const urls = fc.constantFrom([], [{ url: 'https://example.com/' }], [{ url: 'example.com' }], ['https://example.com/']);

const anyField = fc.oneof(
  both(
    { type: 'string', editor: 'textfield' },
    text,
    shown(word),
    maybe({ pattern, minLength: count, maxLength: count, errorMessage: fc.constant({ pattern: 'Not like that.' }) }),
  ),
  both({ type: 'string', editor: 'textfield', isSecret: true }, text),
  both({ type: 'string', editor: 'select' }, text, shown(word), always({ enum: choices })),
  both({ type: 'integer' }, text, shown(small), maybe({ minimum: small, maximum: small })),
  both({ type: 'number' }, text, shown(fc.constantFrom(0, 0.5, 2)), maybe({ minimum: fc.constant(0.25) })),
  both({ type: 'boolean' }, text, shown(fc.boolean())),
  both(
    { type: 'array' },
    text,
    shown(words),
    always({ editor: fc.constantFrom('json', 'stringList', 'hidden') }),
    maybe({ minItems: count, maxItems: count, uniqueItems: fc.boolean() }),
  ),
  both(
    { type: 'array', editor: 'select' },
    text,
    shown(words),
    always({ items: both({ type: 'string' }, always({ enum: choices })) }),
  ),
  both(
    { type: 'array' },
    text,
    shown(urls),
    always({ editor: fc.constantFrom('requestListSources', 'globs', 'pseudoUrls', 'keyValue') }),
  ),
  both({ type: 'array', editor: 'schemaBased' }, text, always({ items: both({ type: 'object' }, subSchema) })),
  both({ type: 'array', editor: 'resourcePicker', resourceType: 'dataset' }, text),
  both({ type: 'object', editor: 'proxy' }, text, shown(proxy)),
  both(
    { type: 'object', editor: 'json' },
    text,
    subSchema,
    maybe({ default: fc.constantFrom({}, { n: 7 }), maxProperties: count }),
  ),
  both({ type: ['string', 'integer'], editor: 'json' }, text, shown(small)),
);

const NAMES = ['query', 'limit', 'urls', 'mode', 'extra', '7'];
const ODD_NAMES = ['a.b', 'c-dot-d', 'waitSecs', 'constructor', 'toString', 'x/y~z', 'ü ñ'];
const name = fc.oneof({ weight: 5, arbitrary: fc.constantFrom(...NAMES) }, fc.constantFrom(...ODD_NAMES));

/** Input schemas that Apify would build, with every editor, odd names and values that break their own limits. */
export const anySchema = fc
  .tuple(
    fc.uniqueArray(fc.tuple(name, anyField, fc.nat(2)), { maxLength: 6, selector: ([key]) => key }),
    maybe({ additionalProperties: fc.boolean(), description: word }),
  )
  .map(([fields, root]) => ({
    title: 'Input',
    type: 'object',
    schemaVersion: 1,
    properties: Object.fromEntries(fields.map(([key, field]) => [key, field])),
    required: fields.filter(([, , roll]) => roll === 0).map(([key]) => key),
    ...root,
  }));

export const anyArguments = fc.dictionary(fc.oneof(name, fc.constant('a-dot-b')), anyValue, {
  maxKeys: 3,
  noNullPrototype: true,
});
