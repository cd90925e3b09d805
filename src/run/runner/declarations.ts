import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { FileError, locator, readDocument } from '../../json/document.js';
import { isObject, valueAt } from '../../json/values.js';

export { rowSchemaOf } from '../../core/row-schema.js';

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
