import { Ajv, type ErrorObject, type Options, type ValidateFunction } from 'ajv';
import type { Schema } from '../json/schema.js';
import { isObject, mapValues } from '../json/values.js';

export interface FieldValidator {
  /** Gives the value after any coercion, which may change a container in place. Error paths start at the field. */
  validate(value: unknown): { value: unknown; errors?: ErrorObject[] };
  hasPattern: boolean;
}

const isCount = (limit: unknown) => Number.isInteger(limit) && (limit as number) >= 0;
const isNumber = (limit: unknown) => typeof limit === 'number';

const LIMIT_TESTS = new Map<string, (limit: unknown) => boolean>([
  ['minimum', isNumber],
  ['maximum', isNumber],
  ['minLength', isCount],
  ['maxLength', isCount],
  ['minItems', isCount],
  ['maxItems', isCount],
  ['minProperties', isCount],
  ['maxProperties', isCount],
  ['enum', (limit) => Array.isArray(limit) && limit.length > 0],
  ['pattern', (limit) => typeof limit === 'string' && Boolean(new RegExp(limit))],
]);

const fromField = ({ keyword, params, message, instancePath, schemaPath }: ErrorObject): ErrorObject => ({
  keyword,
  params,
  message,
  instancePath: instancePath.slice('/value'.length),
  schemaPath: schemaPath.slice('#/properties/value'.length),
});

/**
 * Makes a compiler of single fields for one Ajv set-up. Compiling takes milliseconds, so bounds, enums and
 * patterns are passed in as data, and the few outlines that remain are compiled once for all Actors.
 */
export function fieldCompiler(options: Options, switchedOff: string[] = []): (field: Schema) => FieldValidator {
  const ajv = new Ajv({
    ...options,
    strict: false,
    $data: true,
    meta: false,
    validateSchema: false,
    logger: false,
    code: { optimize: false },
  });
  for (const keyword of switchedOff) ajv.removeKeyword(keyword);
  const keywords = new Set(Object.keys(ajv.RULES.all));
  const compiled = new Map<string, ValidateFunction>();

  function outlineOf(schema: Schema, limits: unknown[]): Schema {
    const outline: Schema = {};
    for (const keyword of Object.keys(schema)
      .filter((key) => keywords.has(key))
      .sort()) {
      const value = schema[keyword];
      const isValidLimit = LIMIT_TESTS.get(keyword);
      if (value === undefined) continue;
      if (isValidLimit) {
        if (!isValidLimit(value)) throw new Error(`"${keyword}" cannot be ${JSON.stringify(value)}`);
        outline[keyword] = { $data: `/limits/${limits.push(value) - 1}` };
      } else if (keyword === 'items' && isObject(value)) {
        outline.items = outlineOf(value, limits);
      } else if (keyword === 'properties' && schema.properties) {
        outline.properties = mapValues(schema.properties, (inner) => outlineOf(inner, limits));
      } else {
        outline[keyword] = value;
      }
    }
    return outline;
  }

  return (field) => {
    const limits: unknown[] = [];
    const outline = outlineOf(field, limits);
    const key = JSON.stringify(outline);
    // Ajv gets a copy, because it edits the type list of a nullable field.
    const check = compiled.getOrInsertComputed(key, () => ajv.compile({ properties: { value: JSON.parse(key) } }));
    return {
      hasPattern: key.includes('"pattern'),
      validate(value) {
        const holder = { value, limits };
        return check(holder) ? holder : { value, errors: check.errors?.map(fromField) };
      },
    };
  };
}
