import { Ajv, type ErrorObject, type Options, type ValidateFunction } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import formats from 'ajv-formats';
import { causeOf, Undetermined } from '../system/errors.js';
import { withinTime } from '../system/time-limit.js';
import type { Schema } from './schema.js';
import { fromPointer, type JsonPath, without } from './values.js';

export type Dialect = 'draft-07' | '2020-12';

/** Gives the first way in which a value breaks the schema, or nothing. May throw Undetermined. */
export type Validator = (value: unknown) => string | undefined;

export class SchemaFault extends Error {
  constructor(
    message: string,
    readonly path: JsonPath = [],
  ) {
    super(message);
  }
}

/** MCP reads a schema as 2020-12 unless it says otherwise. */
export const dialectOf = (schema: Schema, assumed: Dialect = '2020-12'): Dialect => {
  if (typeof schema.$schema !== 'string') return assumed;
  return /draft-0[467]/.test(schema.$schema) ? 'draft-07' : '2020-12';
};

/** Patterns such as `a\-b` are common, and compile only without the Unicode flag. */
function eitherRegExp(pattern: string): RegExp {
  try {
    return new RegExp(pattern, 'u');
  } catch {
    return new RegExp(pattern);
  }
}

const OPTIONS: Options = {
  strict: false,
  logger: false,
  ownProperties: true,
  validateSchema: false,
  code: { optimize: false, regExp: Object.assign(eitherRegExp, { code: 'eitherRegExp' }) },
};

const metaCheckers: Partial<Record<Dialect, Ajv>> = {};

const newAjv = (dialect: Dialect, options?: Options): Ajv =>
  new (dialect === 'draft-07' ? Ajv : Ajv2020)({ ...OPTIONS, ...options });

function describe({ instancePath, message, params }: ErrorObject): string {
  const extra = params.additionalProperty ?? params.unevaluatedProperty;
  return `${instancePath || 'root'}: ${message}${extra === undefined ? '' : ` ('${extra}')`}`;
}

const TOO_DEEP = 'the schema is too large to validate with, or refers to itself without end';
/** To stop at the first error, Ajv nests each check in the one before, which overflows the stack in a wide schema. */
const MOST_NESTED_CHECKS = 500;

function passes(validate: ValidateFunction, value: unknown): boolean {
  try {
    return validate(value);
  } catch (error) {
    throw error instanceof RangeError ? new Undetermined(TOO_DEEP) : error;
  }
}

/** How a schema breaks its dialect's meta-schema, if it does. */
export function metaFault(schema: Schema, dialect: Dialect): SchemaFault | undefined {
  metaCheckers[dialect] ??= newAjv(dialect);
  const ajv = metaCheckers[dialect];
  const error = ajv.validateSchema(without(schema, '$schema')) ? undefined : ajv.errors?.[0];
  return error && new SchemaFault(describe(error), fromPointer(error.instancePath));
}

/** Compiles standard JSON Schema: no coercion, no defaults, nothing fetched. Throws a SchemaFault. */
export function compileValidator(schema: Schema, dialect: Dialect = dialectOf(schema)): Validator {
  const fault = metaFault(schema, dialect);
  if (fault) throw fault;
  const text = JSON.stringify(without(without(schema, '$schema'), '$async'));
  // An instance for each schema, because two tools may use one $id.
  const ajv = newAjv(dialect, { meta: false, allErrors: text.split('":{').length > MOST_NESTED_CHECKS });
  formats.default(ajv);
  try {
    // Ajv gets a copy, because it edits the type list of a nullable schema.
    const validate = ajv.compile(JSON.parse(text));
    const check: Validator = (value) => {
      const error = passes(validate, value) ? undefined : validate.errors?.at(-1);
      return error && describe(error);
    };
    return /"pattern(Properties)?":/.test(text) ? (value) => withinTime(() => check(value)) : check;
  } catch (error) {
    throw new SchemaFault(error instanceof RangeError ? TOO_DEEP : causeOf(error));
  }
}

/** Does ahead of time what makes the first schema of each dialect slow. */
export function warmUpValidators(): void {
  const schema = { type: 'object', properties: { text: { type: 'string' } }, required: ['text'] };
  for (const dialect of ['draft-07', '2020-12'] as const) compileValidator(schema, dialect)({});
}
