import type { Change, ValuePath } from '../core/breaks.js';
import type { Schema } from '../json/schema.js';
import { propertiesOf } from '../json/walk.js';
import {
  counterpartsOf,
  coversType,
  declares,
  hasReference,
  ofType,
  type Shape,
  schemaOfItem,
  schemaOfKey,
  shapesOf,
  tupleOf,
  unionOf,
} from './shapes.js';

const typesIn = (shapes: Shape[]) => [...new Set(shapes.map(({ type }) => type))];

/** The fields of a result that the old schema promises and the new one does not, or gives another type. */
export function compareOutputs(
  old: Schema | undefined,
  now: Schema | undefined,
): { change: Change; path: ValuePath }[] {
  if (!old || !shapesOf(old, old).some((shape) => Object.keys(propertiesOf(shape)).length > 0)) return [];
  if (!now) return [{ change: { kind: 'output-gone' }, path: [] }];
  const roots: [Schema, Schema] = [old, now];
  const found = new Map<string, { change: Change; path: ValuePath }>();
  const add = (path: ValuePath, change: Change) => found.set(JSON.stringify(path), { change, path });
  const followed = new Set<string>();

  function visit(oldSchema: unknown, newSchema: unknown, path: ValuePath): void {
    if (typeof oldSchema !== 'object') return;
    if (hasReference(oldSchema)) {
      const pair = JSON.stringify([path[0], oldSchema, newSchema]);
      if (followed.has(pair)) return;
      followed.add(pair);
    }
    const [before, after] = [shapesOf(oldSchema, roots[0]), shapesOf(newSchema, roots[1])];
    const isKnown = (type: string) => before.some((shape) => coversType(shape.type, type));
    if (!typesIn(after).every(isKnown))
      add(path, { kind: 'output-retyped', before: typesIn(before), after: typesIn(after) });

    const lists = ofType(after, 'array');
    for (const shape of lists.length > 0 ? ofType(before, 'array') : []) {
      for (let index = 0; index <= tupleOf(shape).length; index++)
        visit(schemaOfItem(shape, index), unionOf(lists.map((list) => schemaOfItem(list, index))), [...path, index]);
    }
    for (const shape of ofType(before, 'object')) {
      // A kind of result that no longer comes at all breaks no reader.
      const others = counterpartsOf(shape, before, after, roots);
      for (const [key, property] of others.length > 0 ? Object.entries(propertiesOf(shape)) : []) {
        if (!declares(others, key)) add([...path, key], { kind: 'output-gone' });
        else visit(property, unionOf(others.map((other) => schemaOfKey(other, key))), [...path, key]);
      }
    }
  }
  visit(old, now, []);
  return [...found.values()];
}
