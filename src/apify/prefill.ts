import type { Schema } from '../json/schema.js';
import { isObject, type JsonObject, mapValues } from '../json/values.js';
import { propertiesOf, requiredOf } from '../json/walk.js';
import type { InputSchema } from './actor.js';
import { deepMerge, valueWhenAbsent } from './defaults.js';

/** An object with no prefill of its own shows those of its properties, over the defaults that it would have got. */
function assembledPrefill(field: Schema): unknown {
  const prefills = shownValues(field, prefillOf);
  if (Object.keys(prefills).length === 0) return undefined;
  const value = deepMerge(valueWhenAbsent(field), prefills);
  return isObject(value) && requiredOf(field).every((name) => Object.hasOwn(value, name)) ? value : undefined;
}

function prefillOf(field: Schema): unknown {
  if (field.editor === 'hidden') return undefined;
  return field.prefill === undefined ? assembledPrefill(field) : field.prefill;
}

function shownValues(schema: Schema, shownIn: (field: Schema) => unknown): JsonObject {
  const values = Object.entries(mapValues(propertiesOf(schema), shownIn));
  return Object.fromEntries(values.filter(([, value]) => value !== undefined));
}

/** The form as it opens, which is what Apify's daily test sends. A switch and a hidden field show their default. */
export const prefillInput = (schema: InputSchema | undefined): JsonObject =>
  shownValues(schema ?? {}, (field) =>
    field.type === 'boolean' || field.editor === 'hidden' ? (prefillOf(field) ?? field.default) : prefillOf(field),
  );
