import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { ActorTarget } from '../../core/target.js';
import { FileError, locator, readDocument } from '../../json/document.js';
import type { Schema } from '../../json/schema.js';
import { isObject, valueAt } from '../../json/values.js';

/** The schema of one row of the default dataset, if the Actor declares it. Throws a FileError. */
export function rowSchemaOf({ definition, folder }: ActorTarget): Schema | undefined {
  const declared =
    valueAt(definition, ['storages', 'dataset']) ?? valueAt(definition, ['storages', 'datasets', 'default']);
  const followed = (value: unknown) =>
    typeof value === 'string' && folder ? readDocument(resolve(folder, '.actor', value)).value : value;
  const fields = followed(valueAt(followed(declared), ['fields']));
  return isObject(fields) ? fields : undefined;
}

/** Prices by event. The real ones are set in Apify Console, so this file is only a hint. Throws a FileError. */
export function pricesIn(folder: string): Map<string, number> {
  const file = join(folder, '.actor', 'pay_per_event.json');
  const prices = new Map<string, number>();
  if (!existsSync(file)) return prices;
  const document = readDocument(file);
  const events = document.value;
  for (const [event, terms] of Object.entries(isObject(events) ? events : {})) {
    const price = valueAt(terms, ['eventPriceUsd']);
    if (Number.isFinite(price)) prices.set(event, price as number);
    else if (price !== undefined)
      throw new FileError(
        file,
        `the price of "${event}" must be a number`,
        locator(document)([event, 'eventPriceUsd']),
      );
  }
  return prices;
}
