import { Ajv, type ErrorObject, type Options, type ValidateFunction } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import formats from 'ajv-formats';
import { causeOf, Undetermined } from '../system/errors.js';
import { withinTime } from '../system/time-limit.js';
import type { Schema } from './schema.js';
import { fromPointer, isObject, type JsonPath, without } from './values.js';
import { rewrite } from './walk.js';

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

const tooLarge = () => new Undetermined({ code: 'schema-too-large' });

/** To stop at the first error, Ajv nests each check in the one before, which overflows the stack in a wide schema. */
const MOST_NESTED_CHECKS = 500;

function passes(validate: ValidateFunction, value: unknown): boolean {
  try {
    return validate(value);
  } catch (error) {
    throw error instanceof RangeError ? tooLarge() : error;
  }
}

/** How a schema breaks its dialect's meta-schema, if it does. */
export function metaFault(schema: Schema, dialect: Dialect): SchemaFault | undefined {
  metaCheckers[dialect] ??= newAjv(dialect);
  const ajv = metaCheckers[dialect];
  const error = ajv.validateSchema(without(schema, '$schema')) ? undefined : ajv.errors?.[0];
  return error && new SchemaFault(describe(error), fromPointer(error.instancePath));
}

const CONSTANT_KEYWORDS = ['const', 'title', 'description'];

/** Ajv nests the branches of a union too, so a wide union of distinct constants becomes the enum that it equals. */
function withoutWideUnion(schema: Schema): Schema {
  const keyword = schema.oneOf ? 'oneOf' : 'anyOf';
  const branches = schema[keyword];
  if (!branches || branches.length <= MOST_NESTED_CHECKS || schema.enum) return schema;
  const isConstant = (branch: Schema) =>
    branch.const !== undefined && Object.keys(branch).every((key) => CONSTANT_KEYWORDS.includes(key));
  const values = new Set(branches.map((branch) => branch.const));
  const isEnum = branches.every(isConstant) && values.size === branches.length && ![...values].some(isObject);
  return isEnum ? { ...without(schema, keyword), enum: [...values] } : schema;
}

/**
 * Compiles standard JSON Schema: no coercion, no defaults, nothing fetched.
 * Throws a SchemaFault for an invalid schema, and Undetermined for a valid one that is too large.
 */
export function compileValidator(schema: Schema, dialect: Dialect = dialectOf(schema)): Validator {
  const fault = metaFault(schema, dialect);
  if (fault) throw fault;
  const text = JSON.stringify(without(without(schema, '$schema'), '$async'));
  const isWide = text.split('{').length > MOST_NESTED_CHECKS;
  // An instance for each schema, because two tools may use one $id.
  const ajv = newAjv(dialect, { meta: false, allErrors: isWide });
  formats.default(ajv);
  try {
    // Ajv gets a copy, because it edits the type list of a nullable schema.
    const copy = JSON.parse(text);
    const validate = ajv.compile(isWide ? rewrite(copy, withoutWideUnion) : copy);
    const check: Validator = (value) => {
      const error = passes(validate, value) ? undefined : validate.errors?.at(-1);
      return error && describe(error);
    };
    return /"pattern(Properties)?":/.test(text) ? (value) => withinTime(() => check(value)) : check;
  } catch (error) {
    throw error instanceof RangeError ? tooLarge() : new SchemaFault(causeOf(error));
  }
}

/** Does ahead of time what makes the first schema of each dialect slow. */
export function warmUpValidators(): void {
  const schema = { type: 'object', properties: { text: { type: 'string' } }, required: ['text'] };
  for (const dialect of ['draft-07', '2020-12'] as const) compileValidator(schema, dialect)({});
}
