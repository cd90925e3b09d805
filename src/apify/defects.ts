import { validateInputSchema } from '@apify/input_schema';
import type { ErrorObject } from 'ajv';
import { validatorsByTitle } from '../generated/meta-schema.js';
import type { Schema } from '../json/schema.js';
import { fromPointer, isObject, type JsonObject, type JsonPath } from '../json/values.js';
import { nodesOf, pathOf } from '../json/walk.js';
import { causeOf } from '../system/errors.js';

/** A reason for which Apify would refuse to build a schema. */
export interface Defect {
  message: string;
  field?: string;
  path: JsonPath;
}

export const MAX_SCHEMA_BYTES = 512_000;

/**
 * Takes the place of Ajv in Apify's validateInputSchema, which would spend seconds compiling
 * definitions that the build has compiled already.
 */
class PrecompiledAjv {
  errors: ErrorObject[] | null | undefined;
  refused?: unknown;

  getSchema = () => true;

  validate(definition: Schema, value: unknown): boolean {
    // The last step repeats, against the whole meta-schema, what every part has just passed.
    if (definition.$id) return true;
    const validate = validatorsByTitle[definition.title ?? ''];
    if (!validate) throw new Error(`no compiled definition "${definition.title}"`);
    if (validate(value)) return true;
    this.errors = validate.errors;
    this.refused = value;
    return false;
  }
}

function firstDefect(schema: JsonObject): Defect | undefined {
  const ajv = new PrecompiledAjv();
  try {
    validateInputSchema(ajv as never, schema);
    return undefined;
  } catch (error) {
    const message = causeOf(error)
      .replace(/^Input schema is not valid \((.*)\)$/s, '$1')
      .replace(/ See https:.*/, '');
    const cause = ajv.errors?.find(({ schemaPath }) => !/(one|any)Of/.test(schemaPath)) ?? ajv.errors?.[0];
    if (!cause) return { message, path: [] };
    const extra = cause.params.additionalProperty ?? cause.params.unevaluatedProperty;
    const refused = nodesOf(schema).find((node) => node.schema === ajv.refused);
    const path = [...(refused ? pathOf(refused) : []), ...fromPointer(cause.instancePath)];
    return { message, path: extra === undefined ? path : [...path, extra] };
  }
}

const SOUND_ROOT = { title: 'Input', type: 'object', schemaVersion: 1 };

function fieldDefect(field: string, schema: unknown): Defect | undefined {
  const path = ['properties', field];
  if (!isObject(schema)) return { field, path, message: `Field schema.properties.${field} must be object` };
  const defect = firstDefect({ ...SOUND_ROOT, properties: { [field]: schema } });
  // Apify's words for these name neither the field nor the cause.
  const misplaced = /failed to find "(enum|resource) property"/.exec(defect?.message ?? '')?.[1];
  if (misplaced) {
    const keyword = misplaced === 'enum' ? 'enum' : 'resourceType';
    const message = `Field schema.properties.${field} has "${keyword}" where its type does not allow one`;
    return { field, path: [...path, keyword], message };
  }
  return defect && { ...defect, field, path: defect.path.length > 0 ? defect.path : path };
}

/** Apify's own verdict and words. It stops at the first defect, so the root and each field are put to it in turn. */
function everyDefect(schema: JsonObject): Defect[] {
  const { properties, required } = schema;
  if (!isObject(properties)) return [firstDefect(schema) ?? []].flat();
  const names = Array.isArray(required) && required.every((name) => typeof name === 'string') ? required : [];
  const anyField = { type: 'boolean', title: '', description: '' };
  const root = firstDefect({ ...schema, properties: Object.fromEntries(names.map((name) => [name, anyField])) });
  const undeclared = names.flatMap((name, index) => {
    const defect = properties[name] ? undefined : firstDefect({ ...SOUND_ROOT, properties: {}, required: [name] });
    return defect ? { ...defect, field: name, path: ['required', index] } : [];
  });
  const fields = Object.entries(properties).map(([name, field]) => fieldDefect(name, field));
  return [root, ...fields, ...undeclared].filter((defect) => defect !== undefined);
}

export function findDefects(schema: unknown): Defect[] {
  if (schema === undefined) return [];
  if (!isObject(schema)) return [{ message: 'The input schema must be a JSON object', path: [] }];
  return firstDefect(schema) ? everyDefect(schema) : [];
}

export function sizeDefect(bytes: number): Defect | undefined {
  if (bytes <= MAX_SCHEMA_BYTES) return undefined;
  return { message: `The input schema has ${bytes} bytes, and at most ${MAX_SCHEMA_BYTES} are allowed`, path: [] };
}
