import { isDeepStrictEqual } from 'node:util';
import { wordsIn } from '../core/traces.js';
import type { Schema } from '../json/schema.js';
import { own } from '../json/values.js';
import { propertiesOf, requiredOf } from '../json/walk.js';
import { asSchema } from '../synthesis/flatten.js';
import { bareName, nearMiss } from '../text/near-miss.js';
import { haveSameTerms } from './shapes.js';

const LEAST_LIKENESS = 3;

function sharedWords(first: unknown, second: unknown): number | undefined {
  if (typeof first !== 'string' || typeof second !== 'string') return undefined;
  const [these, those] = [new Set(wordsIn(first)), new Set(wordsIn(second))];
  const shared = [...these].filter((word) => those.has(word)).length;
  return shared / Math.max(1, these.size + those.size - shared);
}

function likeness(before: Schema, oldName: string, after: Schema, newName: string): number {
  const [old, now] = [asSchema(own(propertiesOf(before), oldName)), asSchema(own(propertiesOf(after), newName))];
  const [bare, bareNew] = [bareName(oldName), bareName(newName)];
  const isNear = bare.includes(bareNew) || bareNew.includes(bare) || nearMiss(oldName, [newName]) !== undefined;
  const inText = sharedWords(old.description, now.description);
  const signs = [
    Object.keys(propertiesOf(before)).indexOf(oldName) === Object.keys(propertiesOf(after)).indexOf(newName),
    requiredOf(before).includes(oldName) === requiredOf(after).includes(newName),
    haveSameTerms(old, now),
    isDeepStrictEqual(old.type, now.type),
  ];
  return signs.filter(Boolean).length + (isNear ? 2 : 0) + (inText === undefined ? 0 : 6 * inText - 3);
}

/** For each key of an object that is gone, the new key that seems to take its place, if one does. */
export function renamesIn(before: Schema, after: Schema, gone: readonly string[]): Map<string, string> {
  const added = Object.keys(propertiesOf(after)).filter((name) => !Object.hasOwn(propertiesOf(before), name));
  const pairs = gone
    .flatMap((from) => added.map((to) => ({ from, to, score: likeness(before, from, after, to) })))
    .filter(({ score }) => score >= LEAST_LIKENESS)
    .sort((a, b) => b.score - a.score);
  const renames = new Map<string, string>();
  const taken = new Set<string>();
  for (const { from, to } of pairs) {
    if (renames.has(from) || taken.has(to)) continue;
    renames.set(from, to);
    taken.add(to);
  }
  return renames;
}
