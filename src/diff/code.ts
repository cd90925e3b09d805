import { isDeepStrictEqual } from 'node:util';
import type { Break, Change, ValuePath } from '../core/breaks.js';
import { failed, getsFar, isAccepted, isObserved, type ObservedCall, sizeOf } from '../core/calls.js';
import type { Call, Field } from '../core/report.js';
import type { Examination } from '../core/rule.js';
import { hasSameTrace, mentions, partsFilledBy, traceOf } from '../core/traces.js';
import type { Executor, Sender } from '../engine/executor.js';
import { isBlank, type JsonObject, leavesOf, own, without } from '../json/values.js';
import { answerOf, causeKey, distinctBy, observedCalls } from '../rules/observed/answers.js';
import { errorWords } from '../rules/observed/failures.js';
import { placesOf } from '../rules/observed/source-text.js';
import { namesField } from '../rules/observed/words.js';
import type { Proven } from './inputs.js';
import { breakOf, callOf } from './proof.js';
import { choicesOf } from './shapes.js';

const MOST_BASES = 4;
const MOST_CHOICES = 30;
const MOST_VARIATIONS = 400;

const isNamedIn = (examination: Examination, name: string) => [...placesOf(examination, name)].length > 0;
const stopsShort = (call: Call): boolean => failed(call) || (call.observed?.outcome === 'empty' && !getsFar(call));

/** Runs both versions' code on the same calls. Each examination has had its dry run. */
class CodeComparison {
  /** The calls that the old code was seen to serve, the leanest first. */
  private readonly served: JsonObject[];

  constructor(
    private readonly old: Examination,
    private readonly now: Examination,
    private readonly senders: Map<Examination, Sender>,
  ) {
    const calls = observedCalls(old)
      .filter((call) => call.route === 'tool' && !call.upstream && old.allows(call) && this.serves(old, call))
      .sort((a, b) => Number(!a.invited) - Number(!b.invited) || sizeOf(a) - sizeOf(b));
    this.served = distinctBy(
      calls.map((call) => call.arguments ?? {}),
      (args) => JSON.stringify(args),
    );
  }

  private async run(version: Examination, args: JsonObject): Promise<Call> {
    const call = callOf(version, args);
    return isAccepted(call) ? { ...call, observed: await this.senders.get(version)?.send(call) } : call;
  }

  /** A run that only says what is wrong with its input, in a row or otherwise, has served nobody. */
  private serves(version: Examination, call: Call): call is ObservedCall {
    if (!getsFar(call)) return false;
    if (call.observed.requests?.length) return true;
    return !version.execution?.control?.observed?.requests?.length && answerOf(version, call) !== 'reason';
  }

  private async seen(change: Change, path: ValuePath, args: JsonObject): Promise<Break> {
    const found = breakOf(this.now, change, path, args);
    const { observed } = await this.run(this.now, args);
    return { ...found, data: { ...found.data, wasRun: true }, call: { ...found.call, observed } };
  }

  /** The proofs, and each again with the other fields of a call that worked, in case the code needs those. */
  private attempts({ path, proofs, change }: Proven): JsonObject[] {
    const key = String(path[0]);
    const moved = (proof: JsonObject, base: JsonObject) =>
      Object.hasOwn(proof, key) ? { ...base, [key]: proof[key] } : without(base, key);
    const bases = path.length === 0 ? [] : distinctBy(this.served, (args) => Object.keys(args).join());
    const isOmission = change.kind === 'required' || change.kind === 'default';
    const all = proofs.flatMap((proof) => [
      proof,
      ...bases.slice(0, isOmission ? undefined : MOST_BASES).map((base) => moved(proof, base)),
    ]);
    const isRefusal = !['default', 'field-gone'].includes(change.kind);
    const shows = (args: JsonObject) =>
      isAccepted(callOf(this.old, args)) && !(isRefusal && isAccepted(callOf(this.now, args)));
    return [...all, ...(path.length === 0 ? this.served : [])].filter(shows);
  }

  /** Whether the code shows that a call which the schemas treat differently still does the same. */
  private async isHarmless({ change, path }: Proven, before: ObservedCall): Promise<boolean> {
    const after = await this.run(this.now, before.arguments ?? {});
    const name = String(path.findLast((key) => typeof key === 'string'));
    if (!getsFar(after) || !hasSameTrace(before.observed, after.observed)) return false;
    const isUnused = (version: Examination, { observed }: ObservedCall) =>
      !observed.readsAll && !observed.reads?.includes(name) && !isNamedIn(version, name);
    if (isUnused(this.old, before)) return change.kind === 'field-gone' || isUnused(this.now, after);
    if (change.kind === 'field-gone') {
      const arrives = Object.hasOwn(after.predicted?.forwarded ?? {}, name);
      return path.length === 1 && arrives && after.observed.reads?.includes(name) === true;
    }
    if (change.kind !== 'default' || (change.before !== undefined && change.after !== undefined)) return false;
    // The default has moved between the schema and the code, if the code has that value beside the field's name.
    const [value, version] = change.before === undefined ? [change.after, this.old] : [change.before, this.now];
    const texts = typeof value === 'boolean' ? [String(value)] : leavesOf(value);
    const isInCode = [...placesOf(version, name)].some(({ nearby }) => texts.every((text) => nearby.includes(text)));
    return isInCode || mentions(after.observed, value);
  }

  /** A change in the schema breaks nothing if the old code served none of the calls that show it. */
  async confirm(proven: Proven): Promise<Break[]> {
    const { change, path } = proven;
    let unjudged: JsonObject | undefined;
    for (const args of this.attempts(proven)) {
      const before = await this.run(this.old, args);
      // Where no call was seen to work, a failure may be the fault of a value that we made up.
      const isUnfair = this.served.length === 0 && this.madeUpFields(args).length > 0;
      if (!isObserved(before) || isUnfair) unjudged ??= args;
      if (!this.serves(this.old, before)) continue;
      if (await this.isHarmless(proven, before)) return [];
      const isRefused = !isAccepted(callOf(this.now, args));
      const found = await this.seen(change.kind === 'field-gone' ? { ...change, isRefused } : change, path, args);
      if (found.data.kind === 'narrowed' && found.data.values.length === 1)
        found.data.values = [path.reduce<unknown>((value, key) => (value as JsonObject)[key], args)];
      return [found];
    }
    return unjudged ? [breakOf(this.now, change, path, unjudged)] : [];
  }

  private valuesOf(field: Field): unknown[] {
    const { declared } = field;
    const choices = choicesOf(declared) ?? declared.items?.enum?.map((choice) => [choice]) ?? [];
    const flags = declared.type === 'boolean' ? [true, false] : [];
    const sample = this.old.planning?.context.sample(field);
    const values = [sample, ...choices.slice(0, MOST_CHOICES), ...flags, declared.maximum, declared.minimum];
    return values.filter((value) => value !== undefined && this.old.accepts(field, value));
  }

  /** The fields whose value in a call is text of our own, which the old code may have passed on to fail later. */
  private madeUpFields(args: JsonObject): Field[] {
    const { fields, settings } = this.old;
    return fields.filter(({ name, listedName, declared }) => {
      const given = [declared, own(settings.samples, name), settings.calls?.map((call) => call.arguments)];
      const authored = JSON.stringify(given);
      const value = own(args, listedName);
      const isText = typeof value === 'string' || typeof value === 'object';
      return isText && leavesOf(value).some((text) => !authored.includes(JSON.stringify(text)));
    });
  }

  /** The calls that the old code served, and that the new code fails or gives up on. */
  async failures(): Promise<Break[]> {
    const [lean] = this.served;
    const varied = this.old.fields.flatMap((field) =>
      lean ? this.valuesOf(field).map((value) => ({ ...lean, [field.listedName]: value })) : [],
    );
    const found = new Map<string, Break>();
    for (const args of [...this.served, ...varied.slice(0, MOST_VARIATIONS)]) {
      const after = await this.run(this.now, args);
      if (!isObserved(after) || !stopsShort(after)) continue;
      const cause = JSON.stringify(after.observed.location ?? causeKey(after.observed));
      if (found.get(cause)?.isMadeUp === false || !this.serves(this.old, await this.run(this.old, args))) continue;

      const words = errorWords(after.observed) || undefined;
      const changed = Object.keys({ ...lean, ...args }).filter((key) => !isDeepStrictEqual(args[key], lean?.[key]));
      const isMadeUp = this.madeUpFields(args).some(
        ({ name, listedName }) =>
          changed.includes(listedName) ||
          namesField(words ?? '', name) ||
          leavesOf(args[listedName]).some((text) => words?.includes(text)),
      );
      const change: Change = { kind: failed(after) ? 'code-fails' : 'code-gives-up', words };
      if (!isMadeUp || !found.has(cause))
        found.set(cause, { ...(await this.seen(change, changed.length === 1 ? changed : [], args)), isMadeUp });
    }
    return [...found.values()];
  }

  /** What the new code makes of one field: it may no longer read it, or fall back on another value. */
  async meaningOf(field: Field): Promise<Break[]> {
    const { name, listedName } = field;
    const [value] = this.valuesOf(field);
    const [lean] = this.served;
    if (!lean || isBlank(value) || !this.now.fields.some((other) => other.name === name)) return [];
    const [sent, omitted] = [{ ...lean, [listedName]: value }, without(lean, listedName)];
    const [before, after] = [await this.run(this.old, sent), await this.run(this.now, sent)];
    if (!this.serves(this.old, before) || !getsFar(after)) return [];
    const { reads, readsAll } = after.observed;
    if (before.observed.reads?.includes(name) && !reads?.includes(name) && !readsAll && !isNamedIn(this.now, name))
      return hasSameTrace(before.observed, after.observed)
        ? []
        : [await this.seen({ kind: 'code-ignores' }, [listedName], sent)];

    const [was, is] = [await this.run(this.old, omitted), await this.run(this.now, omitted)];
    if (!this.serves(this.old, was) || !getsFar(is) || !hasSameTrace(before.observed, after.observed)) return [];
    const places = [
      ...partsFilledBy(value, before.observed, was.observed),
      ...partsFilledBy(value, after.observed, is.observed),
    ].map(({ place }) => place);
    const [old, now] = [was, is].map(({ observed }) => traceOf(observed).find(({ place }) => places.includes(place)));
    if (!old || !now || old.text === now.text) return [];
    const change: Change = { kind: 'default', before: old.text, after: now.text, isInCode: true };
    return [await this.seen(change, [listedName], omitted)];
  }
}

/** What the new version breaks, given what its schema changes and what both versions' code does. */
export async function compareCode(
  old: Examination,
  now: Examination,
  proven: readonly Proven[],
  executor: Executor,
): Promise<Break[]> {
  const senders = new Map<Examination, Sender>();
  try {
    for (const version of [old, now]) {
      const sender = await executor.open(version);
      if (sender) senders.set(version, sender);
    }
    const comparison = new CodeComparison(old, now, senders);
    const breaks: Break[] = [];
    for (const each of proven) breaks.push(...(await comparison.confirm(each)));
    breaks.push(...(await comparison.failures()));
    for (const field of old.fields) {
      if (!proven.some(({ path }) => path[0] === field.listedName)) breaks.push(...(await comparison.meaningOf(field)));
    }
    return breaks;
  } finally {
    for (const sender of senders.values()) await sender.close?.(true);
  }
}
