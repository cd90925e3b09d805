import { validateInputUsingValidator } from '@apify/input_schema';
import type { ErrorObject } from 'ajv';
import type { Schema } from '../json/schema.js';
import { type JsonObject, toPointerToken } from '../json/values.js';
import { causeOf, Undetermined } from '../system/errors.js';
import { quickLengthIn, withinTime } from '../system/time-limit.js';
import { valueWhenAbsent, valueWhenSent } from './defaults.js';
import { type FieldValidator, fieldCompiler } from './field-validator.js';
import { isInherited } from './names.js';

/** The platform reports the first field's `schema` faults, then every field's `editor` faults. */
export interface Faults {
  /** Present when the JSON Schema check fails, even if Apify then chooses to say nothing. */
  schema?: string[];
  editor: string[];
}

const compile = fieldCompiler({ unicodeRegExp: false });

/** Has Apify's validator word Ajv's errors, and add those of its own checks: proxies, URL lists, secrets. */
export function apifyMessages(errors: Partial<ErrorObject>[] | undefined, schema: Schema, input: JsonObject): string[] {
  const validator = Object.assign(() => !errors, { errors });
  try {
    return validateInputUsingValidator(validator as never, schema, input, {}).map(({ message }) => message);
  } catch (error) {
    return [`Apify's validator crashes on this input: ${causeOf(error)}`];
  }
}

/** The platform's check of one top-level field. */
export class PlatformField {
  readonly whenAbsent: unknown;
  /** A default stands in for a required field, so the platform does not ask for it. */
  readonly mustBeSent: boolean;
  private readonly validator: FieldValidator;
  private readonly hasEditorCheck: boolean;
  /** A value that is longer than this, as JSON, is judged under a time limit. */
  private readonly quickLength: number;
  private readonly seen = new Map<unknown, Faults | undefined>();
  private isRunaway = false;
  /** A schema and an input of this field only. Kept, since an object with a new key is slow to make. */
  private alone?: { schema: Schema; input: JsonObject };

  constructor(
    readonly name: string,
    readonly schema: Schema,
    readonly order: number,
    private readonly isRequired: boolean,
  ) {
    this.whenAbsent = valueWhenAbsent(schema);
    this.mustBeSent = isRequired && schema.default === undefined;
    const needsItem = this.mustBeSent && schema.type === 'array';
    this.validator = compile(needsItem ? { ...schema, minItems: Math.max(1, schema.minItems ?? 0) } : schema);
    const hasOldPattern = Boolean(schema.patternKey || schema.patternValue);
    this.quickLength = this.validator.hasPattern || hasOldPattern ? quickLengthIn(schema) : Infinity;
    this.hasEditorCheck =
      hasOldPattern || schema.type === 'object' || schema.type === 'array' || Boolean(schema.isSecret);
  }

  /** `undefined` stands for a call that leaves the field out. Throws Undetermined when a pattern runs away. */
  faultsOf(sent: unknown): Faults | undefined {
    if (this.seen.has(sent)) return this.seen.get(sent);
    const value = sent === undefined ? this.seenWhenAbsent() : valueWhenSent(this.schema, sent);
    const isQuick =
      this.quickLength === Infinity || value === undefined || (JSON.stringify(value) ?? '').length <= this.quickLength;
    const faults = isQuick ? this.judge(value) : this.judgeInTime(value);
    // Probes repeat the values of one base call; the bound is for a library user who never repeats one.
    if (this.seen.size < 16) this.seen.set(sent, faults);
    return faults;
  }

  private seenWhenAbsent(): unknown {
    return this.whenAbsent === undefined && isInherited(this.name) ? ({} as JsonObject)[this.name] : this.whenAbsent;
  }

  private judgeInTime(value: unknown): Faults | undefined {
    try {
      if (!this.isRunaway) return withinTime(() => this.judge(value));
    } catch (error) {
      if (!(error instanceof Undetermined)) throw error;
      this.isRunaway = true;
    }
    throw new Undetermined({ code: 'slow-pattern', data: { field: this.name } });
  }

  private judge(value: unknown): Faults | undefined {
    const errors = value === undefined ? undefined : this.validator.validate(value).errors;
    if (!errors && !this.hasEditorCheck) return undefined;
    this.alone ??= {
      schema: { properties: { [this.name]: this.schema }, required: this.isRequired ? [this.name] : [] },
      input: {},
    };
    const { schema: alone, input } = this.alone;
    input[this.name] = value;
    const editor = this.hasEditorCheck ? apifyMessages(undefined, alone, input) : [];
    if (!errors) return editor.length > 0 ? { editor } : undefined;

    const token = toPointerToken(this.name);
    const placed = errors.map(({ keyword, params, message, instancePath, schemaPath }) => ({
      keyword,
      params,
      message,
      instancePath: `/${token}${instancePath}`,
      schemaPath: `#/properties/${encodeURIComponent(token)}${schemaPath}`,
    }));
    const all = apifyMessages(placed, alone, input);
    return { schema: all.slice(0, all.length - editor.length), editor };
  }
}
