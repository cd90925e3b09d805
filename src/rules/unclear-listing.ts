import { defineRule, type Examination, type Fault } from '../core/rule.js';
import { placeOf } from '../hosts/nodes.js';
import type { Schema, Tool } from '../json/schema.js';
import { isBlank } from '../json/values.js';
import { nodesOf, propertiesOf, requiredOf } from '../json/walk.js';
import { describedExamples } from '../synthesis/described.js';
import { quote } from '../text/words.js';

type Unclear =
  | { kind: 'no-description' }
  | { kind: 'hints' }
  | { kind: 'unmeetable'; place: string; because: string }
  | { kind: 'example'; field: string; value: unknown }
  | { kind: 'undeclared'; name: string };

const BOUNDS = [
  ['minimum', 'maximum'],
  ['minLength', 'maxLength'],
  ['minItems', 'maxItems'],
  ['minProperties', 'maxProperties'],
] as const;

/** Why no value can meet a schema, as far as its own keywords show. */
function contradictionIn(schema: Schema): string | undefined {
  for (const [low, high] of BOUNDS) {
    if (Number(schema[low] ?? -Infinity) > Number(schema[high] ?? Infinity)) return `its ${low} is above its ${high}`;
  }
  if (schema.additionalProperties !== false || schema.patternProperties) return undefined;
  const missing = requiredOf(schema).find((name) => !Object.hasOwn(propertiesOf(schema), name));
  return missing && `it requires "${missing}", and allows no such key`;
}

function* fieldFaults({ fields, accepts, model }: Examination): Iterable<Fault<Unclear>> {
  for (const field of fields) {
    const { name, declared } = field;
    for (const node of nodesOf(declared, ['properties', 'items'])) {
      const because = contradictionIn(node.schema);
      const place = node.parent ? `${placeOf(node)} in "${name}"` : `"${name}"`;
      if (because) yield { field: name, data: { kind: 'unmeetable', place, because } };
    }
    // Apify builds no Actor whose choices are of the wrong type.
    if (!model && Array.isArray(declared.enum) && !declared.enum.slice(0, 20).some((value) => accepts(field, value))) {
      const because = 'its other keywords refuse its own choices';
      yield { field: name, data: { kind: 'unmeetable', place: `"${name}"`, because } };
      continue;
    }
    // A description may also quote what a value means, or what is wrong, so one accepted example is enough.
    const examples = field.secret ? [] : describedExamples(declared);
    const literal = examples.find(({ isLiteral }) => isLiteral);
    if (literal && !examples.some(({ value }) => accepts(field, value)))
      yield { field: name, data: { kind: 'example', field: name, value: literal.value } };
  }
}

const NAME = /[`'"]([a-z_]\w*)[`'"]/.source;
const PAGING = /\b(limit|offset|cursor|page_?size|max_?results)\b/.source;
const NOUN = /(?:param(?:eter)?|arg(?:ument)?)\b/.source;
const OFFER = new RegExp(
  [
    `(?:${NAME}|${PAGING}) ${NOUN}`,
    `\\b${NOUN} ${NAME}`,
    `\\b(?:pass|set|specify|optional) (?:an? |the )?(?:\`([a-z_]\\w*)\`|['"]?${PAGING}(?! of))`,
    `\\b(?:use|supports?|accepts?|takes?|with) (?:an? |the )?(?:[\`'"]${PAGING}[\`'"=]|${PAGING} to\\b)`,
  ].join('|'),
  'gi',
);

/** An argument that the description tells an agent to send, and that the schema has nowhere. */
function undeclaredIn(tool: Tool, toolNames: readonly string[]): string | undefined {
  const sentences = String(tool.description).split(/[.\n]\s/);
  for (const sentence of sentences.filter((text) => text.search(OFFER) >= 0)) {
    // A sentence that names another tool may be about that tool's arguments.
    if (toolNames.some((name) => name !== tool.name && sentence.includes(name))) continue;
    const schema = JSON.stringify(tool.inputSchema).toLowerCase();
    const names = [...sentence.matchAll(OFFER)].map((parts) => parts.slice(1).join(''));
    const name = names.find((offered) => !schema.includes(`"${offered.toLowerCase()}"`));
    if (name !== undefined && !/^(true|false|null)$/.test(name)) return name;
  }
  return undefined;
}

function* toolFaults(tool: Tool, toolNames: readonly string[]): Iterable<Fault<Unclear>> {
  if (isBlank(tool.description)) yield { data: { kind: 'no-description' } };
  if (tool.annotations?.readOnlyHint === true && tool.annotations.destructiveHint === true)
    yield { data: { kind: 'hints' } };
  const because = contradictionIn(tool.inputSchema);
  if (because) yield { data: { kind: 'unmeetable', place: 'the schema', because } };
  const name = undeclaredIn(tool, toolNames);
  if (name !== undefined) yield { data: { kind: 'undeclared', name } };
}

export const unclearListing = defineRule<Unclear>({
  severity: 'warning',
  summary: 'The listing leaves an agent to guess, or tells it something that does not hold.',
  *find(examination) {
    const { target, tool, schemaProblems } = examination;
    if (!tool || schemaProblems.length > 0) return;
    // Apify's server writes an Actor's description and hints.
    if (target.kind === 'tool') yield* toolFaults(tool, target.server?.toolNames ?? []);
    yield* fieldFaults(examination);
  },
  word(data) {
    switch (data.kind) {
      case 'no-description':
        return {
          message: 'The tool has no description, so an agent must guess from its name.',
          advice: 'Say what the tool does, when to use it and what it returns.',
        };
      case 'hints':
        return {
          message: 'The tool is marked both read-only and destructive.',
          advice: 'Set only the hint that is true. A host may call a read-only tool without asking its user.',
        };
      case 'unmeetable':
        return { message: `No value can meet ${data.place}: ${data.because}.`, advice: 'Make the constraints agree.' };
      case 'example':
        return {
          message: `The description of "${data.field}" offers ${quote(data.value, 80)}, which the field refuses.`,
          advice: 'Write each example exactly as an agent must send it.',
        };
      case 'undeclared':
        return {
          message: `The description offers "${data.name}", which the schema does not declare.`,
          advice: 'Declare the argument, or take it out of the description.',
        };
    }
  },
});
