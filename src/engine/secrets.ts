import { decodeDots } from '../apify/names.js';
import type { Field } from '../contracts/report.js';
import type { Examination } from '../contracts/rule.js';
import { isObject, type JsonObject } from '../json/values.js';
import { nearMiss } from '../text/near-miss.js';
import { looksSecret } from './subjects.js';

const nestedSecrets = (value: unknown): unknown[] =>
  typeof value === 'object' && value !== null
    ? Object.entries(value).flatMap(([key, inner]) =>
        isObject(value) && looksSecret(key, {}) ? [inner] : nestedSecrets(inner),
      )
    : [];

/** The values in a user's arguments that are for a secret field, even under a misspelled name. */
export function secretsIn(args: JsonObject, fields: readonly Field[]): unknown[] {
  const byName = new Map(fields.map((field) => [field.name, field]));
  return Object.entries(args).flatMap(([key, value]) => {
    const field = byName.get(decodeDots(key));
    const isSecret = field?.secret ?? (looksSecret(key, {}) || byName.get(nearMiss(key, byName.keys()) ?? '')?.secret);
    return isSecret ? [value] : nestedSecrets(value);
  });
}

/** The secrets that the config supplies for a target. Undefined if it supplies no values at all. */
export function configuredSecrets({ settings, fields }: Examination): unknown[] | undefined {
  if (!settings.samples && !settings.calls) return undefined;
  const supplied = [settings.samples ?? {}, ...(settings.calls ?? []).map((call) => call.arguments)];
  return supplied.flatMap((args) => secretsIn(args, fields));
}
