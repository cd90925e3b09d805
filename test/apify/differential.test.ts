import { join } from 'node:path';
import { validateInputSchema } from '@apify/input_schema';
import { Ajv2019 } from 'ajv/dist/2019.js';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findDefects } from '../../src/apify/defects.js';
import { modelOf } from '../../src/apify/model.js';
import { actorFromSchema, check, listTool, loadTargets, simulateCall } from '../../src/index.js';
import { CORPUS, inputSchema } from '../support/fixtures.js';
import { anyArguments, anySchema } from '../support/generators.js';
import { realServerWith } from '../support/real-server.js';
import { wholeSchemaPlatform } from '../support/whole-schema-platform.js';

function expectSame(actor, args, route, real) {
  const predicted = simulateCall(actor, args, route);
  const context = `${actor.name} ${JSON.stringify(args)}\n${real.text.slice(0, 400)}`;
  expect({ verdict: predicted.verdict, forwarded: predicted.forwarded }, context).toEqual({
    verdict: real.verdict,
    forwarded: real.forwarded,
  });
  if (predicted.verdict === 'rejected-by-platform')
    expect(real.text, context).toContain(`Input is not valid: ${predicted.message}\n`);
  else if (predicted.message && args)
    expect(real.text, context).toContain(`Validation errors: ${predicted.message}${route === 'tool' ? '.\n' : ''}`);
  else if (predicted.message) expect(real.text, context).toContain(predicted.message);
  return predicted;
}

/** Compares the listing, and every probe's call and any extra ones. Gives the number of calls by verdict. */
async function compare(actors, extraCalls = (_index) => []) {
  const server = await realServerWith(actors);
  const counts = { accepted: 0, 'rejected-by-server': 0, 'rejected-by-platform': 0 };
  const { targets } = await check(actors);
  for (const [index, actor] of actors.entries()) {
    const tool = server.toolOf(actor);
    expect(listTool(actor), actor.name).toEqual(tool);
    if (!tool) continue;
    const { platform, schema } = modelOf(actor);
    // The stand-in API validates with our model of the platform, so that needs a witness of its own.
    const literalRefusal = schema && wholeSchemaPlatform(schema);
    const probed = targets[index].calls.filter(({ route, predicted }) => route === 'tool' && predicted);
    for (const { arguments: args, predicted: reported } of [
      ...probed,
      ...extraCalls(index).map((made) => ({ arguments: made })),
    ]) {
      const { verdict, message, forwarded } = expectSame(actor, args, 'tool', await server.call(tool.name, args));
      counts[verdict]++;
      if (reported) expect(reported).toMatchObject({ verdict, ...(message && { message }) });
      if (!forwarded || !literalRefusal) continue;
      const literal = literalRefusal(platform.fill(forwarded));
      if (literal === 'crashes') expect(message).toContain('crashes');
      else expect(message, `${actor.name} ${JSON.stringify(forwarded)}`).toBe(literal);
    }
  }
  await server.close();
  return counts;
}

const actorsOf = (schemas) =>
  schemas.map((schema, index) =>
    actorFromSchema(schema, { name: `some.one/actor-${index}`, description: 'Does things.' }),
  );

describe('the model agrees with the real server', () => {
  test('on the examples and on special cases', async () => {
    const examples = (await loadTargets('examples')).map(({ actor }) => actor);
    const searchFields = inputSchema({ query: {}, url: {}, other: { default: 'x' } }, { required: ['query', 'other'] });
    const special = [
      actorFromSchema(
        inputSchema({
          prototype: { prefill: 'x' },
          o: { type: 'object', prefill: { constructor: 1, a: { prototype: 2 }, b: [{ prototype: 3 }] } },
        }),
        { name: 'me/stripped' },
      ),
      actorFromSchema(undefined, { name: 'me/no-schema' }),
      actorFromSchema(searchFields, { name: 'apify/web-fetch' }),
      actorFromSchema(inputSchema({ query: {}, url: {} }, { required: ['query'] }), { name: 'apify/rag-web-browser' }),
      actorFromSchema(searchFields, { name: `a.long.user/${'long-name-'.repeat(6)}x` }),
      actorFromSchema(inputSchema({ big: { prefill: 'x'.repeat(90_000) } }), { name: 'me/too-large' }),
      actorFromSchema(
        inputSchema({
          o: { type: 'object', properties: { s: { type: 'string', title: '', description: '', minLength: -1 } } },
        }),
        { name: 'me/uncompilable' },
      ),
      actorFromSchema(inputSchema({ ['__proto__']: {}, constructor: {} }, { $schema: 'https://example.com/schema' }), {
        name: 'me/prototype',
      }),
    ];
    const counts = await compare([...examples, ...special]);
    expect(Math.min(...Object.values(counts))).toBeGreaterThan(5);
    expect(special.filter((actor) => !listTool(actor)).map(({ name }) => name)).toEqual([
      'me/too-large',
      'me/uncompilable',
    ]);
  });

  test('on generated schemas and calls', async () => {
    const actors = actorsOf(
      (await fc.sample(anySchema, { numRuns: 120 })).filter((schema) => findDefects(schema).length === 0),
    );
    const calls = await fc.sample(anyArguments, { numRuns: actors.length * 8 });
    const bases = (await check(actors)).targets.map(
      (target) => target.calls.find(({ id }) => id === 'minimal')?.arguments,
    );
    const counts = await compare(actors, (index) =>
      calls.slice(index * 8, index * 8 + 8).map((args) => ({ ...bases[index], ...args })),
    );
    expect(actors.length).toBeGreaterThan(100);
    expect(Math.min(...Object.values(counts))).toBeGreaterThan(200);
  });

  test('through call-actor', async () => {
    const actors = actorsOf(
      (await fc.sample(anySchema, { numRuns: 25 })).filter((schema) => findDefects(schema).length === 0),
    );
    const server = await realServerWith(actors, ['call-actor']);
    const calls = await fc.sample(anyArguments, { numRuns: 8 });
    for (const actor of actors) {
      for (const input of calls)
        expectSame(actor, input, 'call-actor', await server.call('call-actor', { actor: actor.name, input }));
    }
    await server.close();
  });

  test('on the whole corpus', { timeout: 900_000 }, async () => {
    const targets = await loadTargets(join(CORPUS, 'actors'));
    // Names repeat across owners, and one missing description crashes the real server at start.
    const actors = targets
      .map(({ actor }, index) => ({ ...actor, name: `corpus/actor-${index}` }))
      .filter(({ schema }) =>
        Object.values(schema?.properties ?? {}).every(({ description }) => description !== undefined),
      );
    const counts = await compare(actors);
    console.log(`corpus: ${actors.length} of ${targets.length} Actors`, counts);
    expect(actors.length).toBeGreaterThan(targets.length * 0.95);
  });
});

test("the precompiled build check gives Apify's own verdict and words", async () => {
  const schemas = [
    inputSchema({ a: { editor: 'select' } }),
    inputSchema({ a: { type: 'integer', default: '5' } }),
    inputSchema({ a: { isSecret: true, default: 'x' } }),
    inputSchema({ a: { pattern: '(' } }),
    inputSchema({ a: { type: 'array', editor: 'stringList', patternValue: 'x' } }),
    inputSchema({ a: { type: 'text' } }),
    inputSchema({ a: { type: 'object', properties: { b: { type: 'string' } } } }),
    inputSchema({ a: {} }, { required: ['b'] }),
    inputSchema({ a: {} }, { definitions: {} }),
    inputSchema({ a: { enum: ['x'], default: 'y' } }, { required: ['a'] }),
    ...(await fc.sample(anySchema, { numRuns: 6 })),
  ];
  const ajv = new Ajv2019({ strict: false, unicodeRegExp: false });
  for (const schema of schemas) {
    const [defect] = findDefects(schema);
    if (defect) expect(() => validateInputSchema(ajv, schema)).toThrow(defect.message);
    else expect(() => validateInputSchema(ajv, schema)).not.toThrow();
  }
  expect(schemas.filter((schema) => findDefects(schema).length > 0).length).toBeGreaterThanOrEqual(9);
});
