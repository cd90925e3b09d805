import { listedSchemaOf } from '../apify/losses.js';
import type { ValuePath } from '../core/breaks.js';
import type { Field } from '../core/report.js';
import type { Examination } from '../core/rule.js';
import type { Schema, Tool } from '../json/schema.js';
import { compileValidator } from '../json/validator.js';
import { type JsonObject, valueAt } from '../json/values.js';
import { flatten } from '../synthesis/flatten.js';

/** One version of a tool as a comparison sees it, in the same terms for an Actor and for any other tool. */
export interface Version {
  /** What calls are made from. For an Actor it holds the limits that the listing hides. */
  schema: Schema;
  /** The leanest call that it is known to take. */
  base?: JsonObject;
  /** Its example for a top-level field, which may come from the config. */
  sample(name: string): unknown;
  refusal(args: JsonObject): string | undefined;
  /** What stands in for the key at `path`, which the call leaves out and `schema` describes. */
  defaultAt(args: JsonObject, path: ValuePath, schema: unknown): unknown;
  /** The platform fills in an Actor's defaults. Any other tool's are only its own word for what its code does. */
  fillsDefaults: boolean;
}

function actorField(tool: Tool, { name, declared }: Field): Schema {
  const { items, properties, required } = listedSchemaOf(tool, name) ?? declared;
  const pattern = typeof declared.patternValue === 'string' ? declared.patternValue : undefined;
  return { ...declared, items: items && { pattern, ...declared.items, ...items }, properties, required };
}

export function versionOf({ model, fields, planning }: Examination, tool: Tool): Version {
  const context = planning?.context;
  const byName = new Map(fields.map((field) => [field.listedName, field]));
  const common = {
    base: context?.base.undetermined ? undefined : context?.base.arguments,
    sample(name: string) {
      const field = byName.get(name);
      return field && context?.sample(field);
    },
    fillsDefaults: model !== undefined,
  };
  if (!model) {
    const schema = tool.inputSchema;
    const defaultAt: Version['defaultAt'] = (_args, _path, property) => flatten(property, schema).default;
    return { ...common, schema, refusal: compileValidator(schema), defaultAt };
  }
  return {
    ...common,
    schema: {
      type: 'object',
      properties: Object.fromEntries(fields.map((field) => [field.listedName, actorField(tool, field)])),
      required: fields.filter(({ required }) => required).map(({ listedName }) => listedName),
    },
    refusal: (args) => model.predict(args).message,
    defaultAt: (args, path) => valueAt(model.trace(args).input, path),
  };
}
