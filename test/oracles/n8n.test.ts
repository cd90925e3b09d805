import { createRequire } from 'node:module';
import { expect, test } from 'vitest';
import { parsed } from '../../src/hosts/n8n.ts';
import { own } from '../../src/json/values.ts';
import { keep } from '../../src/json/walk.ts';
import { predictions, SAMPLES, tally } from './support/samples.ts';

// The package's ES module build does not load.
const { jsonSchemaToZod } = createRequire(import.meta.url)('@n8n/json-schema-to-zod');

const hasChoice = (field) => /"(any|one|all)Of":/.test(JSON.stringify(field));

function converted(schema) {
  try {
    return jsonSchemaToZod(schema);
  } catch {
    return undefined;
  }
}

test.each(SAMPLES)("n8n's converter agrees with the profile on %s", async (sample, targets) => {
  const made = await predictions(await targets(), 'n8n');
  let calls = 0;
  for (const { tool, view, report } of made) {
    const context = JSON.stringify(tool.inputSchema).replace(/x{50,}|("choice-number-\d+",)+/g, '');
    // The SDK refuses these before the converter sees them. The test of Gemini CLI covers that.
    if (view.losses.some(({ what }) => what.endsWith('is not written as an object'))) continue;
    const zod = converted(tool.inputSchema);
    expect.soft(view.verdict === 'rejects', context).toBe(zod === undefined);
    if (!zod || !view.tool) continue;

    const { properties, required = [] } = view.tool.inputSchema;
    const isObject = zod._def.typeName === 'ZodObject';
    expect.soft(Object.keys(properties), context).toEqual(isObject ? Object.keys(zod.shape) : ['value']);
    if (!isObject) continue;
    for (const [name, field] of Object.entries(zod.shape)) {
      expect.soft(properties[name].description || undefined, context).toBe(field.description);
      // A default that its own field or branch refuses makes the field look required to Zod.
      if (properties[name].default === undefined && !/Of":.*"default":/.test(JSON.stringify(properties[name])))
        expect.soft(required.includes(name), `${name} | ${context}`).toBe(!field.isOptional());
    }
    for (const call of report.calls) {
      const { success, data } = zod.safeParse(call.arguments);
      if (!success) continue;
      calls++;
      // Which branch of a union Zod picks is not modelled.
      const modelled = (args) =>
        JSON.parse(JSON.stringify(keep(args, (name) => !hasChoice(own(tool.inputSchema.properties, name)))));
      const args = JSON.stringify(call.arguments);
      expect.soft(modelled(parsed(call.arguments, tool.inputSchema)), `${args} | ${context}`).toEqual(modelled(data));
    }
  }
  expect(calls).toBeGreaterThan(made.length);
  tally('n8n', `${sample}, ${calls} calls`, made);
});
