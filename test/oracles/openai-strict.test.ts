import { toStrictJsonSchema } from 'openai/lib/transform';
import { expect, test } from 'vitest';
import { orNull } from '../../src/hosts/openai-strict.ts';
import { mapValues } from '../../src/json/values.ts';
import { propertiesOf, requiredOf, rewrite } from '../../src/json/walk.ts';
import { predictions, SAMPLES, tally } from './support/samples.ts';

/** The helper leaves one step to its caller: making each optional field nullable. */
const nullable = (root) =>
  rewrite(root, (schema) => {
    if (!schema.properties) return schema;
    const isRequired = (name) => requiredOf(schema).includes(name);
    const properties = mapValues(propertiesOf(schema), (field, name) => (isRequired(name) ? field : orNull(field)));
    return { ...schema, properties };
  });

const sorted = (root) => rewrite(root, (schema) => ({ ...schema, required: schema.required?.toSorted() }));

function converted(schema) {
  try {
    return { schema: toStrictJsonSchema(schema) };
  } catch (error) {
    return { refusal: error.message };
  }
}

/** Names, sizes, formats and lookarounds are for the API to refuse, and the helper does not look at them. */
const BEYOND_THE_HELPER = /tool name|the limit is|levels deep|has the format|lookaround/;

test.each(SAMPLES)("OpenAI's strict helper agrees with the profile on %s", async (sample, targets) => {
  const made = await predictions(await targets(), 'openai-strict');
  const named = made.map(({ tool }) => ({ kind: 'tool', name: 't', tool: { ...tool, name: 't' }, problems: [] }));
  const renamed = await predictions(named, 'openai-strict');
  for (const { tool, view } of renamed) {
    const { schema, refusal } = converted(nullable(tool.inputSchema));
    const reasons = view.tool ? [] : view.losses.filter(({ what }) => !BEYOND_THE_HELPER.test(what));
    const context = `${refusal} | ${reasons[0]?.what} | ${JSON.stringify(tool.inputSchema).replace(/x{50,}|("choice-number-\d+",)+/g, '')}`;
    expect.soft(reasons.length > 0, context).toBe(refusal !== undefined);
    if (!view.tool || refusal) continue;
    expect.soft(sorted(view.tool.inputSchema), context).toEqual(sorted(schema));
  }
  tally('openai-strict', sample, renamed);
});
