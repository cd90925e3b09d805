import { type Actor, readableSchema } from '../../apify/actor.js';
import { describeFields } from '../../engine/fields.js';
import type { JsonObject } from '../../json/values.js';
import { isCredentialParameter, SHORTEST_LEARNED } from '../../secrets/credentials.js';
import { secretsIn } from '../../secrets/fields.js';
import type { Variables } from './environment.js';

const textsIn = (value: unknown): string[] =>
  typeof value === 'object' && value !== null
    ? Object.values(value).flatMap(textsIn)
    : typeof value === 'string'
      ? [value]
      : [];

/** The values of a run's secret fields, and of the variables that were named for it. */
export function secretValues(actor: Actor, input: JsonObject, named: Variables): string[] {
  const schema = readableSchema(actor.schema) ?? {};
  // Hiding the value of DEBUG=true would blot out every "true" in a log or a recording.
  const hidden = Object.entries(named).filter(
    ([name, value]) => value.length >= SHORTEST_LEARNED || isCredentialParameter(name),
  );
  return textsIn([secretsIn(input, describeFields(schema, schema, {})), Object.fromEntries(hidden)]);
}
