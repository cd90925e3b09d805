import type { Actor } from '../apify/actor.js';
import { listedSchemaOf } from '../apify/losses.js';
import { ActorModel } from '../apify/model.js';
import { encodeDots, isInherited } from '../apify/names.js';
import type { ListedField } from '../core/probe.js';
import type { Field } from '../core/report.js';
import type { SchemaProblem } from '../core/rule.js';
import type { TargetSettings } from '../core/settings.js';
import { isObject } from '../json/values.js';
import { sampleOf } from '../synthesis/sample.js';
import { type Contract, uncallable } from './contract.js';
import { describeFields } from './fields.js';

/** The model to check with. Fields that are reported as broken are set aside, so that they do not mask the rest. */
function checkableModel(actor: Actor): { model: ActorModel; problems: SchemaProblem[] } {
  const model = new ActorModel(actor);
  const problems: SchemaProblem[] = [...model.defects];
  const reported = new Set(problems.map(({ field }) => field));
  for (const [field, reason] of model.platform.broken) {
    if (reported.has(field) || model.gate.broken.has(field)) continue;
    reported.add(field);
    problems.push({
      field,
      path: ['properties', field],
      message: `Field ${field} does not compile, so no run can start: ${reason}`,
    });
  }
  const isSetAside = (field: string) =>
    reported.has(field) && (model.gate.broken.has(field) || model.platform.broken.has(field));
  const entries = problems.length > 0 ? Object.entries(model.schema?.properties ?? {}) : [];
  if (!entries.some(([field]) => isSetAside(field))) return { model, problems };
  const properties = Object.fromEntries(entries.filter(([field]) => !isSetAside(field)));
  return { model: new ActorModel({ ...actor, schema: { ...model.schema, properties } }), problems };
}

export function actorContract(actor: Actor, settings: TargetSettings): Contract {
  const { model, problems } = checkableModel(actor);
  const { tool, gate, platform } = model;
  if (!tool || (actor.schema !== undefined && !isObject(actor.schema))) return uncallable(problems, model);

  const fields = describeFields(model.schema ?? {}, tool.inputSchema, settings, encodeDots);
  const listedFields: ListedField[] = [];
  for (const field of fields) {
    const listed = listedSchemaOf(tool, field.name);
    if (listed) listedFields.push({ listed, ...field });
  }
  const accepts = ({ name }: Field, value: unknown) => {
    const coerced = gate.coerce(name, value);
    return coerced !== undefined && platform.accepts(name, coerced) === true;
  };

  return {
    model,
    tool,
    schemaProblems: problems,
    fields,
    listedFields,
    accepts,
    synthesize(field) {
      const { items, properties, required } = listedSchemaOf(tool, field.name) ?? field.declared;
      const pattern = typeof field.declared.patternValue === 'string' ? field.declared.patternValue : undefined;
      const schema = {
        ...field.declared,
        items: items && { pattern, ...field.declared.items, ...items },
        properties,
        required,
      };
      return sampleOf(schema, field.name, (value) => accepts(field, value));
    },
    needs: ({ name, required }) =>
      required || (isInherited(name) && name !== '__proto__') || !platform.accepts(name, undefined),
    refusal: (args) => model.predict(args).message,
  };
}
