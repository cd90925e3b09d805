import { hasType, type Schema } from '../json/schema.js';
import { isObject, type JsonObject, mapValues, own } from '../json/values.js';
import { propertiesOf } from '../json/walk.js';
import { flatten } from '../synthesis/flatten.js';
import { sampleOf } from '../synthesis/sample.js';
import { hasNullBranch } from './nodes.js';

type Filler = (field: Schema, name: string, root: Schema) => unknown;

const BLANKS: JsonObject = { string: '', integer: 0, number: 0, boolean: false, array: [], object: {} };
/** Strict mode holds the model to these, so it cannot write a blank where they are listed. */
const DEMANDS = ['pattern', 'format', 'minLength', 'minItems', 'exclusiveMinimum', 'const', 'anyOf'];
/** A schema that refers to itself can be filled for ever. */
const MOST_OBJECTS = 100;

/** The arguments, with a value for each field that they leave out, in every object. */
export const filledWith = (valueFor: Filler) => (args: JsonObject, root: Schema) => {
  let objects = 0;
  function fill(value: unknown, given: unknown): unknown {
    const schema = flatten(given, root);
    if (Array.isArray(value)) return value.map((item) => fill(item, schema.items));
    if (!isObject(value) || ++objects > MOST_OBJECTS) return value;
    const declared = mapValues(propertiesOf(schema), (field, name) =>
      fill(Object.hasOwn(value, name) ? value[name] : valueFor(flatten(field, root), name, root), field),
    );
    return { ...value, ...declared };
  }
  return fill(args, root) as JsonObject;
};

/** What a model writes when it must give a value and has none in mind. */
export const idleValue: Filler = (field, name, root) => {
  const choices = Array.isArray(field.enum) ? field.enum : undefined;
  if (field.default !== undefined && (choices?.includes(field.default) ?? true)) return field.default;
  if (choices) return choices[0] ?? null;
  if (hasType(field, 'null') || hasNullBranch(field)) return null;
  if (DEMANDS.some((keyword) => field[keyword] !== undefined))
    return sampleOf(field, name, () => true, root)?.value ?? null;
  return field.minimum ?? own(BLANKS, [field.type].flat()[0] ?? '') ?? null;
};
