import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { actorFromSchema, check, planFixes, renderReport } from '../../src/index.js';
import { compileValidator } from '../../src/json/validator.js';
import { sampleOf } from '../../src/synthesis/sample.js';
import { anySchema, anyValue } from '../support/generators.js';

const KEYWORDS =
  `type title description editor enum enumTitles enumSuggestedValues default prefill example examples items
  properties required pattern patternValue minimum maximum minLength maxLength minItems maxItems minProperties nullable
  isSecret additionalProperties uniqueItems format const multipleOf $ref $id $schema anyOf allOf oneOf`.split(/\s+/);
const junk = fc.oneof(anyValue, fc.constantFrom('array', 'object', 'proxy', '#', '#/%', '(', 1e300, -1, [null], [[]]));

const objectsIn = (value) =>
  typeof value === 'object' && value !== null ? [value, ...Object.values(value).flatMap(objectsIn)] : [];

/** A sound schema with a few keywords set to anything at all. */
const damagedSchema = fc
  .tuple(anySchema, fc.array(fc.tuple(fc.nat(), fc.constantFrom(...KEYWORDS), junk), { minLength: 1, maxLength: 4 }))
  .map(([sound, damages]) => {
    const schema = structuredClone(sound);
    const places = objectsIn(schema).filter((place) => !Array.isArray(place));
    for (const [n, keyword, value] of damages) places[n % places.length][keyword] = structuredClone(value);
    return schema;
  });

test('a damaged schema gets a report, as an Actor and as a tool', () =>
  fc.assert(
    fc.property(damagedSchema, async (schema) => {
      const actor = actorFromSchema(schema, { name: 'me/a' });
      const targets = [
        { kind: 'actor', name: 'me/a', actor, problems: [] },
        { kind: 'tool', name: 't', tool: { name: 't', inputSchema: schema }, problems: [] },
      ];
      const report = await check(targets, { config: { hosts: ['all'] } });
      expect(report.targets.filter(({ undetermined }) => undetermined?.includes('itself failed'))).toEqual([]);
      expect(await renderReport(report, 'table')).toContain('2 targets');
      for await (const { skipped } of planFixes(targets, { subjects: 'ask' })) {
        expect(skipped.filter(({ reason }) => reason.includes('the edit fails'))).toEqual([]);
      }
    }),
    { numRuns: 400 },
  ));

const PATTERNS = [
  '^[A-Z]{2}$',
  '^[а-я]+$',
  '^[a-z_]+@[a-z]+\\.com$',
  '^\\d{4}-\\d\\d$',
  '^[+#][A-F\\d]{6}$',
  '^(GET|PUT) /\\S*$',
];
const { schema: satisfiable } = fc.letrec((tie) => ({
  schema: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(...PATTERNS).map((pattern) => ({ type: 'string', pattern })),
    fc
      .tuple(fc.nat(30), fc.nat(9))
      .map(([least, room]) => ({ type: 'string', minLength: least, maxLength: least + room })),
    fc.constantFrom('date', 'email', 'uri', 'uuid').map((format) => ({ type: 'string', format })),
    fc
      .tuple(fc.integer(), fc.nat(9))
      .map(([least, room]) => ({ type: 'integer', minimum: least, maximum: least + room })),
    fc.integer().map((above) => ({ type: 'number', exclusiveMinimum: above, exclusiveMaximum: above + 1 })),
    fc.tuple(tie('schema'), fc.nat(3)).map(([items, minItems]) => ({ type: 'array', items, minItems })),
    fc
      .tuple(tie('schema'), tie('schema'))
      .map(([a, b]) => ({ type: 'object', properties: { a, b }, required: ['a', 'b'] })),
    fc.array(tie('schema'), { minLength: 1, maxLength: 2 }).map((anyOf) => ({ anyOf })),
  ),
}));

test('the synthesizer finds a value for a schema that has one, and the same one each time', () =>
  fc.assert(
    fc.property(satisfiable, (schema) => {
      const validate = compileValidator(schema);
      const sample = () => sampleOf(schema, 'field', (value) => !validate(value));
      expect(sample()).toBeDefined();
      expect(sample()).toEqual(sample());
    }),
    { numRuns: 200 },
  ));
