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
function strip(object: JsonObject): void {
  for (const key of Object.keys(object)) {
    const value = object[key];
    if (isStripped(key)) delete object[key];
    else if (isObject(value)) strip(value);
  }
}

interface GateField {
  name: string;
  order: number;
  validator: FieldValidator;
  last?: { sent: unknown; result: ReturnType<FieldValidator['validate']> };
}

/** Most calls repeat a value of the base call. Giving the same result for it lets the platform remember it too. */
function checked(field: GateField, sent: unknown) {
  if (!field.last || field.last.sent !== sent) field.last = { sent, result: field.validator.validate(clone(sent)) };
  return field.last.result;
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
        this.fields.set(name, { name, order: this.fields.size, validator: compile(field) });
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
    const forwarded: JsonObject = {};
    for (const key of Object.keys(args)) {
      if (key !== '__proto__') forwarded[route === 'tool' ? decodeDots(key) : key] = args[key];
    }
    const missing = this.enforced.required?.find((name) => forwarded[name] === undefined);
    if (missing !== undefined) return refuse('root', `must have required property '${missing}'`);

    let first: { order: number; refusal: string } | undefined;
    const sent = Object.keys(forwarded);
    for (const name of this.inherited.length > 0 ? new Set([...sent, ...this.inherited]) : sent) {
      const field = this.fields.get(name);
      if (!field) {
        if (this.enforced.additionalProperties === false) delete forwarded[name];
        else forwarded[name] = clone(forwarded[name]);
      } else if (!first || field.order < first.order) {
        const { value, errors } = checked(field, forwarded[name]);
        const error = errors?.[0];
        if (error)
          first = { order: field.order, ...refuse(`/${toPointerToken(name)}${error.instancePath}`, error.message) };
        else forwarded[name] = value;
      }
    }
    if (first) return { refusal: first.refusal };
    if (route === 'tool' && WAIT_SECS in forwarded) delete forwarded[WAIT_SECS];
    strip(forwarded);
    return { forwarded };
  }
}
