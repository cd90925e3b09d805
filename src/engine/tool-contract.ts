import { type Problem, problemInWords } from '../core/problems.js';
import type { Field } from '../core/report.js';
import type { SchemaProblem } from '../core/rule.js';
import type { TargetSettings } from '../core/settings.js';
import { seemsToRead } from '../core/tool-effects.js';
import type { Schema, Tool } from '../json/schema.js';
import { compileValidator, SchemaFault, type Validator } from '../json/validator.js';
import { isObject, type JsonObject, mapValues, toPointerToken } from '../json/values.js';
import { flatten } from '../synthesis/flatten.js';
import { sampleOf } from '../synthesis/sample.js';
import { Undetermined } from '../system/errors.js';
import { type Contract, uncallable } from './contract.js';
import { describeFields } from './fields.js';

type SchemaKey = 'inputSchema' | 'outputSchema';

const toolProblem = (data: Problem, path: SchemaProblem['path']): SchemaProblem => ({
  data,
  message: problemInWords(data).message,
  path,
  inTool: true,
});

function compileOrReport(tool: Tool, key: SchemaKey, problems: SchemaProblem[]): Validator | undefined {
  const schema = tool[key];
  if (!isObject(schema)) {
    problems.push(toolProblem({ code: schema === undefined ? 'no-schema' : 'schema-not-object', key }, [key]));
    return undefined;
  }
  // Clients of the 1.x SDK refuse a whole listing in which either schema has another root.
  if (schema.type !== 'object') problems.push(toolProblem({ code: 'root-type', key }, [key, 'type']));
  try {
    return compileValidator(schema);
  } catch (error) {
    if (!(error instanceof SchemaFault)) throw error;
    problems.push(toolProblem({ code: 'not-json-schema', key, cause: error.message }, [key, ...error.path]));
    return undefined;
  }
}

/** A property's schema, seen through references and through the "this or null" that generators write. */
function plainField(property: unknown, root: Schema): Schema {
  const flat = flatten(property, root);
  const filled = flat.anyOf?.map((branch) => flatten(branch, root)).filter(({ type }) => type !== 'null');
  if (filled?.length !== 1) return flat;
  const { anyOf: _union, ...rest } = flat;
  return { ...filled[0], ...rest };
}

/** Throws Undetermined for a valid schema that is too large to validate with. */
export function toolContract(tool: Tool, settings: TargetSettings): Contract {
  const schemaProblems: SchemaProblem[] = [];
  if (typeof tool.name !== 'string' || tool.name === '')
    schemaProblems.push(toolProblem({ code: 'no-name' }, ['name']));
  const validate = compileOrReport(tool, 'inputSchema', schemaProblems);
  if (tool.outputSchema !== undefined) compileOrReport(tool, 'outputSchema', schemaProblems);
  if (!validate) return uncallable(schemaProblems);

  const root = tool.inputSchema;
  const flat = flatten(root, root);
  const plain = { ...flat, properties: mapValues(flat.properties ?? {}, (property) => plainField(property, root)) };
  const fields = describeFields(plain, plain, settings);

  // The root's own demands are dropped, so that one field can be judged without the others.
  const { required: _required, anyOf: _anyOf, oneOf: _oneOf, minProperties: _least, ...relaxed } = root;
  let validateAlone: Validator | undefined;
  function accepts({ name }: Field, value: unknown): boolean {
    try {
      validateAlone ??= JSON.stringify(relaxed).match(/"\$ref":"#(\/(any|one)Of|")/)
        ? validate
        : compileValidator(relaxed);
      const fault = validateAlone?.({ [name]: value });
      return !fault?.startsWith(`/${toPointerToken(name)}`);
    } catch (error) {
      if (error instanceof Undetermined) return false;
      throw error;
    }
  }

  return {
    tool,
    schemaProblems,
    fields,
    listedFields: fields.map((field) => ({ ...field, listed: field.declared })),
    accepts,
    synthesize: (field) =>
      sampleOf(field.declared, field.name, (value) => accepts(field, value), root, seemsToRead(tool)),
    needs: ({ required }) => required,
    refusal: validate,
    wholeCall: (isAccepted) =>
      sampleOf(root, '', (value) => isObject(value) && isAccepted(value))?.value as JsonObject | undefined,
  };
}
