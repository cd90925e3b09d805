import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Actor, loadTargets, type Schema } from '../src/index.js';
import { mapValues } from '../src/json/values.js';
import { portfolio } from './portfolio.js';
import { scratch, sized } from './timing.js';

const { FIRSTCALL_CORPUS } = process.env;
const real = FIRSTCALL_CORPUS ? await loadTargets(join(FIRSTCALL_CORPUS, 'actors')) : [];
const realActors = real.flatMap((target) => (target.kind === 'actor' && target.actor.schema ? target.actor : []));

export const ORIGIN = FIRSTCALL_CORPUS ? `variants of ${realActors.length} public Actors` : 'generated Actors';

/** No two share a name, a field's name or text, or an upper bound, so that no cache can answer for another. */
function* variants(count: number): Iterable<Actor> {
  for (let number = 0; number < count; number++) {
    // A prime stride, so that a few of them are a fair sample too.
    const actor = realActors[(number * 37) % realActors.length] as Actor;
    const { properties = {}, required, ...root } = actor.schema as Schema;
    const changed = mapValues(properties, (field) => ({
      ...field,
      title: `${field.title} ${number}`,
      description: `${field.description} (${number})`,
      maximum: field.maximum === undefined ? undefined : field.maximum + number,
    }));
    const renamed = Object.entries(changed).map(([name, field]) => [`${name}${number}`, field]);
    const schema = {
      ...root,
      properties: Object.fromEntries(renamed),
      required: required?.map((name) => name + number),
    };
    yield { ...actor, name: `${actor.name}-${number}`, schema };
  }
}

export const manyActors = (count: number): Iterable<Actor> => (FIRSTCALL_CORPUS ? variants : portfolio)(sized(count));

/** Their next version. Each has a new description, and every third loses its last field and requires its first. */
export function* changedActors(count: number): Iterable<Actor> {
  for (const [at, actor] of [...manyActors(count)].entries()) {
    const schema = actor.schema as Schema;
    const kept = Object.entries(schema.properties ?? {}).slice(0, -1);
    const required = kept.slice(0, 1).map(([name]) => name);
    const changed = at % 3 === 0 ? { ...schema, properties: Object.fromEntries(kept), required } : schema;
    yield { ...actor, description: `${actor.description} Now faster.`, schema: changed };
  }
}

/** One Actor with the fields of many. */
export function wideActor(fields: number): Actor {
  const all = [...manyActors(fields)].flatMap(({ schema }) => Object.entries((schema as Schema).properties ?? {}));
  const named = all.slice(0, fields).map(([name, field], at) => [`${name}_${at}`, field] as const);
  const required = named.slice(0, 2).map(([name]) => name);
  const schema = { title: 'Wide', type: 'object', schemaVersion: 1, properties: Object.fromEntries(named), required };
  return { name: 'user/wide', description: '', schema };
}

export const SCHEMA_FILE = '.actor/input_schema.json';

/** Gives the folder, which holds one numbered folder for each Actor. */
export function writeActors(label: string, actors: Iterable<Actor>): string {
  const root = join(scratch, label);
  for (const [at, { name, description, schema }] of [...actors].entries()) {
    const folder = join(root, String(at));
    const definition = { actorSpecification: 1, name, version: '0.1', description, input: './input_schema.json' };
    mkdirSync(join(folder, '.actor'), { recursive: true });
    writeFileSync(join(folder, '.actor/actor.json'), JSON.stringify(definition, null, 2));
    writeFileSync(join(folder, SCHEMA_FILE), JSON.stringify(schema, null, 2));
  }
  return root;
}
