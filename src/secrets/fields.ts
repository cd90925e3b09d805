import { decodeDots } from '../apify/names.js';
import type { Call, Field, Finding } from '../core/report.js';
import type { Examination } from '../core/rule.js';
import { isBlank, isObject, type JsonObject } from '../json/values.js';
import { nearMiss } from '../text/near-miss.js';
import { looksSecret } from './names.js';
import { type Redact, urlPasswordsIn } from './redact.js';

function nestedSecrets(value: unknown): unknown[] {
  if (typeof value !== 'object' || value === null) return [];
  if (!isObject(value)) return Object.values(value).flatMap(nestedSecrets);
  // Headers are often a list of pairs.
  const label = value.key ?? value.name;
  const isSecretPair = typeof label === 'string' && looksSecret(label, {});
  return Object.entries(value).flatMap(([key, inner]) =>
    looksSecret(key, {}) || (isSecretPair && key === 'value') ? [inner] : nestedSecrets(inner),
  );
}

export const ownValues = ({ declared }: Field): unknown[] =>
  [declared.default, declared.prefill, declared.example, declared.examples].filter((value) => !isBlank(value));

/** The secrets that an author has left in a field's default, prefill or examples. */
export function ownSecrets(field: Field): unknown[] {
  const values = ownValues(field);
  return field.secret
    ? values
    : [...nestedSecrets(values).filter((value) => !isBlank(value)), ...urlPasswordsIn(values)];
}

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

/** Those of the config and those of the schema. */
export const targetSecrets = (examination: Examination): unknown[] => [
  configuredSecrets(examination),
  examination.fields.map(ownSecrets),
];

/** Only what can hold a value is redacted: a secret such as "password" would blot out ids, names and verdicts. */
export const redactedCall = (call: Call, redact: Redact): Call => ({
  ...call,
  arguments: redact(call.arguments),
  undetermined: redact(call.undetermined),
  predicted: call.predicted && { ...redact(call.predicted), verdict: call.predicted.verdict },
  observed: call.observed && { ...redact(call.observed), outcome: call.observed.outcome },
});

export const redactedFinding = <T extends Finding>(finding: T, redact: Redact): T => ({
  ...finding,
  message: redact(finding.message),
});
