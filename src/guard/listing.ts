import { listedSchemaOf } from '../apify/losses.js';
import type { ActorModel } from '../apify/model.js';
import { hasType, type Schema, type Tool } from '../json/schema.js';
import { isBlank, isObject, mapValues, own } from '../json/values.js';
import { keep } from '../json/walk.js';
import { matchEach } from '../synthesis/patterns.js';
import { defaultedInnerSubjects, innerSubjects } from './inner-subjects.js';
import type { AskedField, ToolPolicy } from './policy.js';
import { REPLY_SCHEMA } from './reply.js';

/** What constrains a value or explains it. Defaults and examples are left out, because an agent would send them. */
const KEPT = new Set([
  ...['type', 'title', 'description', 'enum', 'pattern', 'required', 'additionalProperties', 'uniqueItems'],
  ...['minimum', 'maximum', 'minLength', 'maxLength', 'minItems', 'maxItems', 'minProperties', 'maxProperties'],
]);
const NOT_BLANK = '\\S';
const LONGEST_LEGEND = 600;

/** An item of a URL list may also name a remote list of URLs, which would be a way around the policy. */
const URL_ITEM: Schema = {
  type: 'object',
  properties: { url: { type: 'string', pattern: '^https?://\\S' } },
  required: ['url'],
  additionalProperties: false,
};

function constraintsOf(declared: Schema): Schema {
  const schema = keep(declared, (keyword) => KEPT.has(keyword));
  if (isObject(declared.properties)) {
    const properties = mapValues(declared.properties, constraintsOf);
    for (const { name } of innerSubjects(declared)) properties[name] = nonBlank(properties[name] ?? {});
    const required = [...new Set([...(declared.required ?? []), ...defaultedInnerSubjects(declared)])];
    Object.assign(schema, { properties }, required.length > 0 && { required });
  }
  if (hasType(declared, 'array')) schema.items = constraintsOf(declared.items ?? {});
  return schema;
}

function nonBlank(schema: Schema): Schema {
  if (schema.enum) return { ...schema, enum: schema.enum.filter((value) => !isBlank(value)) };
  const strict = { ...schema };
  if (hasType(schema, 'array')) {
    strict.minItems = Math.max(1, schema.minItems ?? 0);
    strict.items = nonBlank(schema.items ?? {});
  }
  if (hasType(schema, 'object') && !schema.required?.length)
    strict.minProperties = Math.max(1, schema.minProperties ?? 0);
  if (!hasType(schema, 'string')) return strict;
  strict.minLength = Math.max(1, schema.minLength ?? 0);
  if (schema.pattern === undefined) return { ...strict, pattern: NOT_BLANK };
  const letsBlanksPass = matchEach(schema.pattern, [' ', '\n', '\t', ' '.repeat(12)])?.includes(true) ?? true;
  return letsBlanksPass ? { ...strict, allOf: [{ pattern: NOT_BLANK }] } : strict;
}

/** Pairs each code of an enum with its title in the form, where the two differ. */
function legendOf({ enum: codes = [], enumTitles: titles }: Schema, kept: readonly unknown[] = codes): string {
  const pairs = Array.isArray(titles) ? codes.map((code, at) => [code, titles[at]]) : [];
  const legend = pairs
    .filter(([code, title]) => kept.includes(code) && !isBlank(code) && title && title !== code)
    .map((pair) => pair.join(': '));
  return legend.length > 0 && legend.join().length <= LONGEST_LEGEND ? ` ${legend.join('; ')}.` : '';
}

function itemsOf(declared: Schema, listed: Schema | undefined): Schema | undefined {
  if (declared.editor === 'requestListSources') return URL_ITEM;
  // With no example, the server's item type for a JSON editor is a guess.
  const isGuess = declared.editor === 'json' && isBlank(declared.prefill ?? declared.default);
  return isGuess ? declared.items : { ...listed?.items, ...declared.items };
}

function askedSchema(model: ActorModel, name: string, asked: AskedField): Schema {
  const declared = own(model.schema?.properties, name) ?? {};
  const items = hasType(declared, 'array') ? itemsOf(declared, listedSchemaOf(model.listing.tool, name)) : undefined;
  const legend = legendOf(declared.items ?? declared, asked.enum);
  const description = asked.description ?? `${declared.description ?? ''}${legend}`;
  const choices = asked.enum && { enum: asked.enum };
  const narrowed = hasType(declared, 'array') ? { items: { ...items, ...choices } } : choices;
  return nonBlank(constraintsOf({ ...declared, description, ...narrowed }));
}

/** The narrow tool. Its input schema is also the one that is enforced. */
export function guardedTool({ name, description, ask, hints }: ToolPolicy, model: ActorModel): Tool {
  return {
    name,
    description,
    inputSchema: {
      type: 'object',
      properties: mapValues(ask, (asked, field) => askedSchema(model, field, asked)),
      required: Object.keys(ask).filter((field) => !ask[field]?.optional),
      additionalProperties: false,
    },
    outputSchema: REPLY_SCHEMA,
    // A run costs money, and only the policy's author knows what else the Actor does.
    annotations: { readOnlyHint: false, openWorldHint: true, ...hints },
  };
}
