import { resolve } from 'node:path';
import { readDocument } from '../json/document.js';
import type { Schema } from '../json/schema.js';
import { isObject, valueAt } from '../json/values.js';
import type { ActorTarget } from './target.js';

/** The schema of one row of the default dataset, if the Actor declares it. Throws a FileError. */
export function rowSchemaOf({ definition, folder }: ActorTarget): Schema | undefined {
  const declared =
    valueAt(definition, ['storages', 'dataset']) ?? valueAt(definition, ['storages', 'datasets', 'default']);
  const followed = (value: unknown) =>
    typeof value === 'string' && folder ? readDocument(resolve(folder, '.actor', value)).value : value;
  const fields = followed(valueAt(followed(declared), ['fields']));
  return isObject(fields) ? fields : undefined;
}
