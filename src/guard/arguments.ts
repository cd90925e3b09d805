import type { ActorModel } from '../apify/model.js';
import { rounded } from '../json/exact.js';
import type { Schema, Tool } from '../json/schema.js';
import { compileValidator } from '../json/validator.js';
import { isBlank, isObject, type JsonObject, mapValues, own } from '../json/values.js';
import { Undetermined } from '../system/errors.js';
import { didYouMean } from '../text/near-miss.js';
import { clip, listOf, quote } from '../text/words.js';
import { GuardError } from './errors.js';
import type { ToolPolicy } from './policy.js';

const MOST_FAULTS = 10;
const MOST_CHOICES = 40;
/** Gemini CLI adds this argument to every tool, for its own scheduler, and sends it on. */
const HOST_ARGUMENT = 'wait_for_previous';

const filled = (texts: string[]) => texts.map((text) => text.trim()).filter((text) => text !== '');

function tidyLines(value: unknown): unknown {
  if (typeof value === 'string') return filled(value.split(/[\n\r\u2028\u2029]/)).join('\n');
  return Array.isArray(value) && value.every((item) => typeof item === 'string') ? filled(value) : value;
}

/** Makes a function that says what is wrong with one field's value, if anything is. */
function fieldCheck(name: string, schema: Schema, isOptional: boolean): (value: unknown) => string | undefined {
  const validate = compileValidator(schema);
  const choices = schema.enum ?? schema.items?.enum;
  return (value) => {
    if (value === undefined) return isOptional ? undefined : `"${name}" is missing.`;
    if (isBlank(value))
      return `"${name}" is ${value === null ? 'null' : 'blank'}${isOptional ? '; leave it out, or fill it' : ''}.`;
    const fault = validate(value)?.replace(/^root: /, '');
    if (fault === undefined) return undefined;
    if (choices && fault.includes('allowed values'))
      return `"${name}" takes only ${listOf(
        choices.map((choice) => quote(choice)),
        MOST_CHOICES,
      )}.`;
    return `"${name}" ${fault.replace('must match pattern "\\S"', 'must not be blank')}.`;
  };
}

const refusal = (faults: string[]) =>
  new GuardError(
    'arguments',
    `${faults.slice(0, MOST_FAULTS).join(' ')} No run was started. Ask the user for anything that you were not told; do not guess.`,
  );

/** Makes a function that turns a call's arguments into the request, or throws a GuardError. */
export function argumentReader(policy: ToolPolicy, tool: Tool, model: ActorModel): (args: unknown) => JsonObject {
  const { ask, pin = {} } = policy;
  const checks = mapValues(tool.inputSchema.properties ?? {}, (schema, name) =>
    fieldCheck(name, schema, Boolean(ask[name]?.optional)),
  );
  const unknownKeyFault = (key: string) =>
    Object.hasOwn(pin, key)
      ? `"${key}" is fixed for this tool, and cannot be set.`
      : `This tool has no argument ${JSON.stringify(clip(key, 60))}.${didYouMean(clip(key, 60), Object.keys(ask))}`;

  return (args = {}) => {
    if (!isObject(args)) throw refusal(['The arguments must be an object.']);
    const unknownKeys = Object.keys(args).filter((key) => !Object.hasOwn(ask, key) && key !== HOST_ARGUMENT);
    const request: JsonObject = {};
    for (const [name, { lines }] of Object.entries(ask)) {
      const value = own(args, name);
      if (value !== undefined) request[name] = lines ? tidyLines(value) : value;
    }
    try {
      const faults = Object.entries(checks).flatMap(([name, check]) => check(rounded(own(request, name))) ?? []);
      faults.push(...unknownKeys.slice(0, MOST_FAULTS).map(unknownKeyFault));
      // The platform has checks that no schema states, such as that of a proxy.
      const last = faults.length === 0 ? model.platform.refusal(rounded({ ...request, ...pin })) : undefined;
      if (last !== undefined || faults.length > 0)
        throw refusal(last === undefined ? faults : [`${last.replace(/\.$/, '')}.`]);
    } catch (error) {
      throw error instanceof Undetermined ? refusal([`The arguments cannot be checked: ${error.message}.`]) : error;
    }
    return request;
  };
}
