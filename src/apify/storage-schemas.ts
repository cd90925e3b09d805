import type { ErrorObject, ValidateFunction } from 'ajv';
import { dataset, keyValueStore, output } from '../generated/storage-schemas.js';
import { fromPointer, type JsonPath } from '../json/values.js';

/** A schema that `apify validate-schema` checks beside the input's. */
export interface StorageSchema {
  name: string;
  /** Where actor.json holds it, or the path of its file. */
  at: JsonPath;
  validate: ValidateFunction;
}

export const STORAGE_SCHEMAS: StorageSchema[] = [
  { name: 'dataset', at: ['storages', 'dataset'], validate: dataset },
  { name: 'output', at: ['output'], validate: output },
  { name: 'key-value store', at: ['storages', 'keyValueStore'], validate: keyValueStore },
];

function inWords({ message = '', params }: ErrorObject): string {
  const allowed = params.allowedValues ?? params.allowedValue;
  const detail = allowed ?? params.additionalProperty;
  return detail === undefined ? message : `${message} (${[detail].flat().join(', ')})`;
}

/** The first place where Apify's meta-schema refuses a schema, and its words. */
export function storageDefect(
  { validate }: StorageSchema,
  schema: unknown,
): { cause: string; path: JsonPath } | undefined {
  const errors = validate(schema) ? [] : (validate.errors ?? []);
  const [first] = errors;
  if (!first) return undefined;
  // A union fails with an error for each branch. Those of one kind at one place are alternatives.
  const alike = errors.filter(
    ({ keyword, instancePath }) => keyword === first.keyword && instancePath === first.instancePath,
  );
  const words = [...new Set(alike.map(inWords))].join(', or ');
  const extra = first.params.additionalProperty;
  return {
    cause: `${first.instancePath || 'its root'} ${words}`,
    path: [...fromPointer(first.instancePath), ...(extra === undefined ? [] : [extra])],
  };
}
