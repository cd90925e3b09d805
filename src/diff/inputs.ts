import { isDeepStrictEqual } from 'node:util';
import type { Change, ValuePath } from '../core/breaks.js';
import type { Doubt } from '../doubts/index.js';
import type { Schema } from '../json/schema.js';
import { isBlank, isObject, type JsonObject, own, without } from '../json/values.js';
import { keep, propertiesOf, requiredOf } from '../json/walk.js';
import { fitsRedacted } from '../secrets/redact.js';
import { asSchema } from '../synthesis/flatten.js';
import { textFromPattern } from '../synthesis/patterns.js';
import { exampleValues, sampleOf } from '../synthesis/sample.js';
import { Undetermined } from '../system/errors.js';
import { candidatesFor, LONGEST, sizesNear } from './candidates.js';
import { renamesIn } from './renames.js';
import {
  choicesOf,
  counterpartsOf,
  declares,
  hasReference,
  haveSameTerms,
  isFreeForm,
  ofType,
  type Shape,
  schemaOfItem,
  schemaOfKey,
  shapesOf,
  tupleOf,
  unionOf,
} from './shapes.js';
import type { Version } from './version.js';

const MOST_CALLS = 500_000;
const MOST_PROOFS = 6;
const EXTRA_KEY = 'example';
/** A root with no other keyword judges each of its fields apart from the rest. */
const PLAIN_ROOT = new Set(['type', 'properties', 'required', 'additionalProperties', '$schema', '$id']);

/** A change, with calls that the old schema takes and that show it. The first is the most natural. */
export interface Proven {
  change: Change;
  path: ValuePath;
  proofs: JsonObject[];
}

/** One place in a call, as one version has it. */
interface Side {
  schema: unknown;
  /** A whole call with a value in this place, and all else as this version wants it. */
  around(value: unknown): JsonObject;
}

/** The new version gets a call of its own around each value, so that one change cannot hide or fake another. */
interface Place {
  path: ValuePath;
  old: Side;
  now: Side;
}

const withItem = (list: unknown[], index: number, item: unknown) => Object.assign([...list], { [index]: item });
const repeated = (list: unknown[], length: number) => Array.from({ length }, (_, n) => list[n % list.length] ?? 0);
const withoutExamples = (shape: Shape) => keep(shape, (key) => !/^(prefill|default|examples?|editor)$/.test(key));

/** A saved report hides secrets, so a default from one equals any text that fits around what is hidden. */
function isSameDefault(before: unknown, after: unknown): boolean {
  if (isDeepStrictEqual(before, after)) return true;
  const [old = '', now = ''] = [JSON.stringify(before), JSON.stringify(after)];
  return fitsRedacted(old, now) || fitsRedacted(now, old);
}

/** Walks the old schema, and tries at each place the values that the new one is most likely to refuse. */
class InputComparison {
  readonly found = new Map<string, Proven>();
  doubt?: Doubt;
  private callsLeft = MOST_CALLS;
  private hits = 0;
  private readonly followed = new Set<string>();

  constructor(
    private readonly old: Version,
    private readonly now: Version,
  ) {}

  private refusal(version: Version, args: JsonObject): string | undefined {
    if (this.callsLeft-- < 0) throw new Undetermined({ code: 'too-many-changes', data: { limit: MOST_CALLS } });
    return version.refusal(args);
  }

  private took = ({ old }: Place, value: unknown) => this.refusal(this.old, old.around(value)) === undefined;
  private takes = ({ now }: Place, value: unknown) => this.refusal(this.now, now.around(value)) === undefined;

  /** Why the new version refuses a value that the old one took. `alone` is like it, without any other fault. */
  private whyBroken(place: Place, value: unknown, alone = value): string | undefined {
    const refusal = this.refusal(this.now, place.now.around(alone));
    const isProven = refusal && this.took(place, value) && this.refusal(this.now, place.old.around(value));
    return isProven ? refusal : undefined;
  }

  private add(path: ValuePath, change: Change, proofs: JsonObject[]): void {
    const key = JSON.stringify([path, change.kind]);
    const earlier = this.found.get(key);
    if (change.kind !== 'default') this.hits++;
    if (earlier) earlier.proofs.push(...proofs.slice(0, MOST_PROOFS - earlier.proofs.length));
    else this.found.set(key, { change, path, proofs: proofs.slice(0, MOST_PROOFS) });
  }

  private tryValues(place: Place, values: readonly unknown[], areChoices = false, alone = values): void {
    const broken: { value: unknown; refusal: string }[] = [];
    for (const [at, value] of values.entries()) {
      const refusal = this.whyBroken(place, value, alone[at]);
      if (refusal) broken.push({ value, refusal });
      if (broken.length >= MOST_PROOFS && !areChoices) break;
    }
    const [first] = broken;
    if (!first) return;
    const lost = areChoices ? broken.map(({ value }) => value) : [first.value];
    const proofs = broken.slice(0, MOST_PROOFS).map(({ value }) => place.old.around(value));
    this.add(place.path, { kind: 'narrowed', values: lost, refusal: first.refusal }, proofs);
  }

  private sample(place: Place, shape: Schema, side: 'old' | 'now' = 'old'): unknown {
    const accepts = (value: unknown) => (side === 'old' ? this.took : this.takes)(place, value);
    const name = place.path.findLast((key) => typeof key === 'string') ?? '';
    return sampleOf(shape, name, accepts, this[side].schema)?.value;
  }

  /** The values that the author or the config gives, and else one that is made up. */
  private examples(place: Place, shapes: readonly Shape[]): unknown[] {
    const configured = place.path.length === 1 ? this.old.sample(String(place.path[0])) : undefined;
    const own = shapes.flatMap((shape) => [shape.prefill, shape.default, shape.example, ...exampleValues(shape)]);
    const made = shapes.slice(0, MOST_PROOFS).map((shape) => this.sample(place, shape));
    return [configured, ...own, ...made].filter((value) => value !== undefined && this.took(place, value));
  }

  visit(place: Place): void {
    const { path, old, now } = place;
    if (hasReference(old.schema) || hasReference(now.schema)) {
      // A recursive schema has no end, so each pair of schemas is followed once in each field.
      const pair = JSON.stringify([path[0], old.schema, now.schema]);
      if (this.followed.has(pair)) return;
      this.followed.add(pair);
    }
    const [before, after] = [shapesOf(old.schema, this.old.schema), shapesOf(now.schema, this.now.schema)];
    const examples = path.length === 0 ? [] : this.examples(place, before);
    const choices = before.flatMap((shape) => choicesOf(shape) ?? []);
    const isTooDeep = typeof old.schema !== 'object' && typeof now.schema !== 'object' && path.length > 0;
    const hits = this.hits;
    let isTried = examples.length > 0 || before.length === 0;

    this.tryValues(place, [...new Set(choices)], true);
    for (const shape of before.filter((shape) => !choicesOf(shape))) {
      if (shape.type !== 'object' && shape.type !== 'array') {
        const known = examples.filter((value) => typeof value === (shape.type === 'string' ? 'string' : 'number'));
        const values = candidatesFor(shape, after, known);
        isTried ||= values.some((value) => this.took(place, value));
        this.tryValues(place, values);
      } else if (isTooDeep) this.tryValues(place, [shape.type === 'array' ? [] : {}]);
      else if (shape.type === 'array') isTried = this.visitList(place, shape, ofType(after, 'array')) || isTried;
      else {
        const others = counterpartsOf(shape, before, after, [this.old.schema, this.now.schema]);
        isTried = this.visitObject(place, shape, others) || isTried;
      }
    }
    if (this.hits === hits) this.tryValues(place, examples);
    if (!isTried && !haveSameTerms(old.schema, now.schema))
      this.doubt ??= { code: 'no-old-call', data: { field: path[0]?.toString() } };
  }

  /** Gives false if the old version takes no list that could be made. */
  private visitList(place: Place, shape: Shape, others: Shape[]): boolean {
    const sized = (length: number, from = shape, side?: 'now') =>
      this.sample(place, { ...withoutExamples(from), minItems: length, maxItems: length }, side) as unknown[];
    const leanest = (from: Shape, side?: 'now') =>
      sized(Math.max(from.minItems ?? 0, tupleOf(from).length, 1), from, side) ?? this.sample(place, from, side);
    const list = leanest(shape) ?? (this.took(place, []) ? [] : undefined);
    if (!Array.isArray(list)) return false;
    const taken = this.takes(place, list) ? list : others.map((other) => leanest(other, 'now')).find(Array.isArray);
    const hits = this.hits;

    const tuple = Math.max(...[shape, ...others].map((each) => tupleOf(each).length));
    for (let index = 0; taken && others.length > 0 && index <= tuple; index++) {
      const side = (schema: unknown, items: unknown[], { around }: Side): Side => ({
        schema,
        around: (item) => around(withItem(items.length < index ? repeated(items, index) : items, index, item)),
      });
      const [item, newItems] = [schemaOfItem(shape, index), others.map((other) => schemaOfItem(other, index))];
      if (index >= (shape.maxItems ?? Infinity)) break;
      this.visit({
        path: [...place.path, index],
        old: side(item, list, place.old),
        now: side(unionOf(newItems), taken, place.now),
      });
    }

    const lists = sizesNear([shape, ...others], 'Items', LONGEST.list).map(
      (length) => sized(length) ?? repeated(list, length),
    );
    const all = [list, repeated(list.slice(0, 1), Math.max(2, list.length)), ...lists];
    const isOutside = (items: unknown[]) =>
      others.every(
        ({ minItems = 0, maxItems = Infinity, uniqueItems }) =>
          items.length < minItems ||
          items.length > maxItems ||
          (uniqueItems && items.length > 1 && isDeepStrictEqual(items[0], items[1])),
      );
    // Where an item is at fault, the list is blamed only for its own bounds.
    const tried = this.hits === hits ? all : all.filter(isOutside);
    const alone = tried.map((items) => (taken && this.hits > hits ? repeated(taken.slice(0, 1), items.length) : items));
    this.tryValues(place, tried, false, alone);
    return true;
  }

  /** Gives false if the old version takes no object that could be made. */
  private visitObject(place: Place, shape: Shape, others: Shape[]): boolean {
    const isRoot = place.path.length === 0;
    const leanest = (from: Shape, side: 'old' | 'now', keys: string[] = []) => {
      const lean = { ...withoutExamples(from), required: [...requiredOf(from), ...keys] };
      const base = isRoot && keys.length === 0 ? this[side].base : undefined;
      const isUsable = base && lean.required.every((key) => Object.hasOwn(base, key)) && !this[side].schema.oneOf;
      return isUsable && !this[side].schema.anyOf ? base : (this.sample(place, lean, side) ?? base);
    };
    const object = leanest(shape, 'old') ?? this.sample(place, shape);
    if (!isObject(object)) return false;
    const made = this.takes(place, object) ? [object] : others.map((other) => leanest(other, 'now'));
    const taken = made.find(isObject);
    if (!taken || others.length === 0) {
      this.tryValues(place, [object]);
      return true;
    }

    const placeOf = (key: string): Place => {
      const needs = own(asSchema(shape.dependentRequired ?? shape.dependencies), key) && leanest(shape, 'old', [key]);
      const beside = isObject(needs) ? needs : undefined;
      const side = (schema: unknown, rest: JsonObject, { around }: Side): Side => ({
        schema,
        around: (value) => around(value === undefined ? without(rest, key) : { ...rest, [key]: value }),
      });
      return {
        path: [...place.path, key],
        old: side(schemaOfKey(shape, key), beside ?? object, place.old),
        now: side(unionOf(others.map((other) => schemaOfKey(other, key))), { ...beside, ...taken }, place.now),
      };
    };
    const hits = this.hits;
    const declared = Object.keys(propertiesOf(shape)).filter((key) => key !== '__proto__');
    // An object that no longer names any key takes them all, unless it is the call itself.
    const isOpened = !isRoot && others.some(isFreeForm);
    const gone = isOpened ? [] : declared.filter((key) => !declares(others, key));
    const renames = renamesIn(shape, others[0] as Shape, gone);
    const areApart = isRoot && [this.old, this.now].every(({ schema }) => hasOnlyPlainKeywords(schema));

    for (const key of declared) {
      const inner = placeOf(key);
      if (gone.includes(key)) this.addGone(inner, renames.get(key));
      else if (!areApart || hasReference(inner.old.schema) || !haveSameTerms(inner.old.schema, inner.now.schema)) {
        this.visit(inner);
        this.compareDefaults(inner);
      }
    }
    const replacements = new Set(renames.values());
    for (const key of Object.keys(taken)) {
      const inner = placeOf(key);
      const isNeeded = others.length === 1 ? !others[0]?.minProperties : false;
      const isRequired = isNeeded || others.every((other) => requiredOf(other).includes(key));
      if (isRequired && !replacements.has(key) && this.whyBroken(inner, undefined))
        this.add(inner.path, { kind: 'required' }, [inner.old.around(undefined)]);
    }
    this.visitUndeclared(place, shape, others, placeOf);
    if (this.hits === hits) this.tryValues(place, this.fullerObjects(place, shape, others, object, placeOf));
    return true;
  }

  /** Nobody sends a key that a listing does not declare, except where an object is meant to hold any. */
  private visitUndeclared(place: Place, shape: Shape, others: Shape[], placeOf: (key: string) => Place): void {
    const { additionalProperties: extra, patternProperties } = shape;
    const patterned = Object.keys(asSchema(patternProperties)).flatMap((pattern) => textFromPattern(pattern) ?? []);
    const isMap = (isFreeForm(shape) && place.path.length > 0) || Object.keys(asSchema(extra)).length > 0;
    const added = isMap ? others.flatMap((other) => Object.keys(propertiesOf(other))) : [];
    const keys = [...patterned, ...(isMap || extra ? [EXTRA_KEY] : []), ...added];
    const hits = this.hits;
    for (const key of new Set(keys))
      if (!declares([shape], key) && (isMap || !declares(others, key))) this.visit(placeOf(key));
    const inner = placeOf(EXTRA_KEY);
    const isUnnamed = !declares([shape, ...others], EXTRA_KEY);
    if (this.hits === hits && isUnnamed && this.whyBroken(inner, EXTRA_KEY))
      this.add(place.path, { kind: 'closed' }, [inner.old.around(EXTRA_KEY)]);
  }

  /** Objects with several keys at once, for a rule that no single key breaks, such as `maxProperties` or `not`. */
  private fullerObjects(
    place: Place,
    shape: Shape,
    others: Shape[],
    object: JsonObject,
    placeOf: (key: string) => Place,
  ) {
    if (others.length === 1 && hasOnlyPlainKeywords(others[0] as Shape)) return [object];
    const entries: (readonly [string, unknown])[] = Object.keys(propertiesOf(shape)).flatMap((key) => {
      const inner = placeOf(key);
      const [value] = this.examples(inner, shapesOf(inner.old.schema, this.old.schema));
      return value === undefined ? [] : [[key, value] as const];
    });
    const room = isFreeForm(shape) ? Math.max(0, ...others.map(({ maxProperties = -1 }) => maxProperties + 1)) : 0;
    const value =
      room > 0 && this.examples(placeOf(EXTRA_KEY), shapesOf(schemaOfKey(shape, EXTRA_KEY), this.old.schema))[0];
    for (let n = 0; n < Math.min(room, LONGEST.list); n++) entries.push([`${EXTRA_KEY}${n}`, value]);
    const few = entries.slice(0, 40);
    const groups = [
      ...few.flatMap((entry, at) => few.slice(at + 1).map((other) => [entry, other])),
      ...few.map((_, at) => few.slice(0, at + 1)),
      entries,
    ];
    const fuller = groups.map((group) => ({ ...Object.fromEntries(group), ...object }));
    return [object, ...fuller.filter((each) => this.took(place, each))];
  }

  private addGone(place: Place, renamedTo: string | undefined): void {
    const shapes = shapesOf(place.old.schema, this.old.schema);
    const usual = this.old.defaultAt(place.old.around(undefined), place.path, place.old.schema);
    const scalars = shapes.filter(({ type }) => type !== 'object' && type !== 'array');
    const others = scalars.flatMap((shape) => candidatesFor(shape, [], []).slice(0, MOST_PROOFS));
    const filled = ofType(shapes, 'object').flatMap(
      (shape) => this.sample(place, { ...withoutExamples(shape), minProperties: 1 }) ?? [],
    );
    const values = [...this.examples(place, shapes), ...filled, ...others.filter((value) => this.took(place, value))];
    // To send the default, or a blank, would mean the same with the field and without.
    const isIdle = (value: unknown) => Number(isBlank(value) || isDeepStrictEqual(value, usual));
    const proofs = values.sort((a, b) => isIdle(a) - isIdle(b)).map(place.old.around);
    const [proof] = proofs;
    if (!proof) {
      if (shapes.length > 0) this.doubt ??= { code: 'no-old-call', data: { field: String(place.path[0]) } };
      return;
    }
    const isRefused = this.refusal(this.now, proof) !== undefined;
    this.add(place.path, { kind: 'field-gone', renamedTo, isRefused }, proofs);
  }

  private compareDefaults(place: Place): void {
    const { path, old, now } = place;
    if (!this.took(place, undefined) || !this.takes(place, undefined)) return;
    const before = this.old.defaultAt(old.around(undefined), path, old.schema);
    const after = this.now.defaultAt(now.around(undefined), path, now.schema);
    const isNothing = (value: unknown) => isBlank(value) || value === false;
    // A default that a listing starts to state may be the one that the code always had.
    const isOnlyStated = isBlank(before) && !this.now.fillsDefaults;
    if (isSameDefault(before, after) || (isNothing(before) && isNothing(after)) || isOnlyStated) return;
    this.add(path, { kind: 'default', before, after }, [old.around(undefined)]);
  }
}

const hasOnlyPlainKeywords = (schema: Schema): boolean =>
  Object.keys(schema).every((key) => PLAIN_ROOT.has(key) || /^(title|description|\$defs|definitions)$/.test(key));

/** What the new schema does to the calls that the old one takes. A doubt says what could not be tried. */
export function compareInputs(old: Version, now: Version): { proven: Proven[]; doubt?: Doubt } {
  if (haveSameTerms(old.schema, now.schema)) return { proven: [] };
  const comparison = new InputComparison(old, now);
  const side = ({ schema }: Version): Side => ({ schema, around: (args) => args as JsonObject });
  try {
    comparison.visit({ path: [], old: side(old), now: side(now) });
  } catch (error) {
    if (!(error instanceof Undetermined)) throw error;
    comparison.doubt = error.doubt;
  }
  return { proven: [...comparison.found.values()], doubt: comparison.doubt };
}
