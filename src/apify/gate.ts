import type { ErrorObject } from 'ajv';
import { clone, isObject, type JsonObject, toPointerToken } from '../json/values.js';
import { causeOf } from '../system/errors.js';
import type { InputSchema } from './actor.js';
import { type FieldValidator, fieldCompiler } from './field-validator.js';
import { decodeDots, isInherited, isStripped, WAIT_SECS } from './names.js';

export type ServerRoute = 'tool' | 'call-actor';
export type GateResult = { refusal: string; forwarded?: undefined } | { refusal?: undefined; forwarded: JsonObject };

const compile = fieldCompiler({ coerceTypes: 'array', removeAdditional: true }, [
  'pattern',
  'patternProperties',
  'format',
]);

/** Lists are sent as they are. */
function stripped(value: unknown): unknown {
  if (!isObject(value)) return value;
  const kept = Object.entries(value).filter(([key]) => !isStripped(key));
  return Object.fromEntries(kept.map(([key, inner]) => [key, stripped(inner)]));
}

interface GateField {
  order: number;
  validator: FieldValidator;
  last?: { sent: unknown; forwarded: unknown; error?: ErrorObject };
}

/** Most calls repeat a value of the base call. Giving the same result for it lets the platform remember it too. */
function checked(field: GateField, sent: unknown) {
  if (field.last && field.last.sent === sent) return field.last;
  const { value, errors } = field.validator.validate(clone(sent));
  field.last = { sent, forwarded: stripped(value), error: errors?.[0] };
  return field.last;
}

/** The arguments under their declared names. They are copied only if one differs, since new keys are slow to set. */
function renamed(args: JsonObject, route: ServerRoute): JsonObject {
  const nameOf = (key: string) => (route === 'tool' ? decodeDots(key) : key);
  const keys = Object.keys(args);
  if (keys.every((key) => key !== '__proto__' && nameOf(key) === key)) return args;
  return Object.fromEntries(keys.filter((key) => key !== '__proto__').map((key) => [nameOf(key), args[key]]));
}

/** The server's check of tools/call. A call costs time in proportion to its own size, not the schema's. */
export class Gate {
  /** Fields that the server cannot compile, with the reason. */
  readonly broken = new Map<string, string>();
  private readonly fields = new Map<string, GateField>();
  private readonly inherited: string[] = [];

  constructor(private readonly enforced: InputSchema) {
    for (const [name, field] of Object.entries(enforced.properties)) {
      try {
        this.fields.set(name, { order: this.fields.size, validator: compile(field) });
        if (isInherited(name)) this.inherited.push(name);
      } catch (error) {
        this.broken.set(decodeDots(name), causeOf(error));
      }
    }
  }

  /** One field's value after coercion, or undefined if the server refuses it. */
  coerce(name: string, value: unknown): unknown {
    const result = this.fields.get(name)?.validator.validate(clone(value)) ?? { value };
    return result.errors ? undefined : result.value;
  }

  pass(args: JsonObject, route: ServerRoute): GateResult {
    const refuse = (place: string, message = '') => ({ refusal: route === 'tool' ? `${place}: ${message}` : message });
    const sent = renamed(args, route);
    const missing = this.enforced.required?.find((name) => sent[name] === undefined);
    if (missing !== undefined) return refuse('root', `must have required property '${missing}'`);

    let first: { order: number; refusal: string } | undefined;
    let forwarded = sent;
    const names = Object.keys(sent);
    for (const name of this.inherited.length > 0 ? new Set([...names, ...this.inherited]) : names) {
      const field = this.fields.get(name);
      if (first && (!field || field.order > first.order)) continue;
      const result = field && checked(field, sent[name]);
      if (field && result?.error) {
        const { instancePath, message } = result.error;
        first = { order: field.order, ...refuse(`/${toPointerToken(name)}${instancePath}`, message) };
        continue;
      }
      const isDropped =
        isStripped(name) ||
        (route === 'tool' && name === WAIT_SECS) ||
        (!field && this.enforced.additionalProperties === false);
      const value = result ? result.forwarded : stripped(sent[name]);
      if (!isDropped && value === sent[name] && Object.hasOwn(sent, name)) continue;
      if (forwarded === sent) forwarded = { ...sent };
      if (isDropped) delete forwarded[name];
      else forwarded[name] = value;
    }
    return first ? { refusal: first.refusal } : { forwarded };
  }
}
