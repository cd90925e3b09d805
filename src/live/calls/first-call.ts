import { basename } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { endedWell } from '../../core/calls.js';
import type { Observation } from '../../core/observation.js';
import type { Probe } from '../../core/probe.js';
import type { Call, Field } from '../../core/report.js';
import type { Examination } from '../../core/rule.js';
import { isDestructive } from '../../core/tool-effects.js';
import type { Tool } from '../../json/schema.js';
import { type JsonObject, leavesOf } from '../../json/values.js';
import { errorWords } from '../../rules/observed/failures.js';
import { isOutage, namesField } from '../../rules/observed/words.js';
import { PLAIN_TEXT } from '../../synthesis/scalars.js';
import { returnsErrors } from '../results/disguised.js';
import { candidatesFor } from './candidates.js';
import { type Links, SURE } from './links.js';
import { opens } from './order.js';

const MOST_GUESSES = 10;
const GUESSES_AT_A_TIME = 5;
const NOT_FOUND = /\b(not found|no such|(does not|doesn't) exist|ENOENT|unknown|could not (be )?f(ind|ound))\b/i;
const LONGEST_MISS = 300;
/** One line that opens by turning something down. Further on, the same words may be data. */
const REFUSAL =
  /^[^\w{[]*(invalid|unsupported|unrecogni[sz]ed|(\S+ ){1,4}(must (be|match|contain|start|end)|is invalid|is not (a )?valid))\b.*$/i;

export const worked = (observed: Observation | undefined): boolean =>
  observed !== undefined && endedWell(observed) && observed.hiddenFailure === undefined;

export const gotError = (observed: Observation | undefined): observed is Observation =>
  observed !== undefined &&
  (['refused', 'failed', 'crashed'].includes(observed.outcome) || observed.hiddenFailure !== undefined);

/** Gives nothing for a call that was not sent. An extra call is sent only where the limit has room to spare. */
export type Send = (args: JsonObject, isExtra: boolean) => Promise<Observation | undefined>;

/** The search for arguments with which one tool works. It changes only the values that firstcall made up. */
export class FirstCall {
  /** The best call so far, and what came of it. */
  args: JsonObject;
  observed?: Observation;
  private readonly tool: Tool;
  private readonly madeUp: Field[];
  private readonly original: JsonObject;
  private readonly tried: [Field, unknown][] = [];
  private guessesLeft = MOST_GUESSES;

  constructor(
    private readonly examination: Examination,
    private readonly links: Links,
    private readonly send: Send,
    probe: Probe,
  ) {
    const [call] = examination.planning ? probe.calls(examination.planning.context) : [];
    const names = examination.madeUpIn(call as Call);
    this.tool = examination.tool as Tool;
    this.original = call?.arguments ?? {};
    this.args = this.original;
    this.madeUp = examination.fields.filter(({ listedName, secret }) => names.includes(listedName) && !secret);
  }

  get works(): boolean {
    return worked(this.observed);
  }

  get error(): string {
    return this.observed ? errorWords(this.observed) : '';
  }

  get hasMadeUpValues(): boolean {
    return this.madeUp.length > 0;
  }

  /** The values that replace made-up ones, and those that a list offers for the optional fields. */
  get guesses(): JsonObject {
    const linked = this.examination.fields.map((field) => [field.name, this.sureLink(field)]);
    const found = this.madeUp.map(({ name, listedName }) => [name, this.args[listedName]]);
    const optional = linked.filter(([name]) => !Object.hasOwn(this.original, String(name)));
    return Object.fromEntries([...optional, ...found].filter(([, value]) => value !== undefined));
  }

  /** The values of a call that are firstcall's own inventions, and come from no list, description or config. */
  madeUpIn(args: JsonObject = {}): JsonObject {
    const sent = this.madeUp.map(({ listedName }) => [listedName, args[listedName]]);
    return Object.fromEntries(sent.filter(([, value]) => basename(String(value)).startsWith(PLAIN_TEXT)));
  }

  /** Whether the error is about a made-up value, so that it says nothing of the server's state. */
  get blamesValue(): boolean {
    return this.hasMadeUpValues && (NOT_FOUND.test(this.error) || this.madeUp.some((field) => this.isQuoted(field)));
  }

  /** Whether an answer that is no error only turns down a made-up value, and so shows nothing of the tool's work. */
  isTurnedDown(observed: Observation, args: JsonObject = {}): boolean {
    const said = errorWords(observed).trim();
    if (!worked(observed) || said.length > LONGEST_MISS || !REFUSAL.test(said) || returnsErrors(this.tool))
      return false;
    // An echo of the caller's own words is no refusal.
    if (leavesOf(args).includes(said)) return false;
    return this.tried.some(
      ([field, value]) =>
        isDeepStrictEqual(args[field.listedName], value) &&
        (namesField(said, field.name) || this.isQuoted(field, said, args)),
    );
  }

  /** Sends the first call, with any id that a list has clearly offered, and goes on while it does not work. */
  async start(): Promise<void> {
    for (const field of this.madeUp) {
      this.args = { ...this.args, [field.listedName]: this.sureLink(field) ?? this.args[field.listedName] };
      this.tried.push([field, this.args[field.listedName]]);
    }
    this.observed = await this.send(this.args, false);
    if (this.observed?.outcome !== 'refused' && !this.blamesValue) await this.repeat();
    await this.guess();
  }

  /** Sends the failing call again: at once, or `after` other tools or one in particular. */
  async repeat(after?: Tool | 'others'): Promise<void> {
    if (!gotError(this.observed) || isDestructive(this.tool)) return;
    const message = this.error;
    // A tool that opens nothing has only changed the data, and a call about some of that data rightly depends on it.
    const isUnsure = after !== undefined && (after === 'others' || !opens(after));
    const isFault = !this.blamesValue && !(isUnsure && this.hasMadeUpValues);
    const observed = await this.send(this.args, true);
    if (!observed || !worked(observed)) return;
    if (isFault)
      observed.firstAttempt = { message, after: typeof after === 'object' ? after.name : undefined, isUnsure };
    this.observed = observed;
  }

  /** Tries other values, one field at a time. A change is kept if the call then works, or fails for another reason. */
  async guess(leastScore = 1): Promise<void> {
    for (let turn = 0; turn < GUESSES_AT_A_TIME && this.guessesLeft > 0 && this.needsOtherValues(); turn++) {
      const next = this.nextGuess(leastScore);
      if (!next) return;
      const [field, value] = next;
      this.tried.push(next);
      this.guessesLeft--;
      const args = { ...this.args, [field.listedName]: value };
      const observed = await this.send(args, true);
      if (!observed) return;
      const blamesOther = this.madeUp.some(
        (other) => other !== field && this.isQuoted(other, errorWords(observed), args),
      );
      const isBetter = worked(observed) ? !this.works || !this.isMiss(observed, args) : !this.works && blamesOther;
      if (isBetter) [this.args, this.observed] = [args, observed];
    }
  }

  private sureLink(field: Field): unknown {
    const links = field.secret || field.declared.enum ? [] : this.links.to(this.tool, field);
    return links.find(({ value, score }) => score >= SURE && this.examination.accepts(field, value))?.value;
  }

  private needsOtherValues(): boolean {
    const { observed } = this;
    return (
      observed !== undefined &&
      (gotError(observed) ? !isOutage(this.error) : this.works && this.isMiss(observed, this.args))
    );
  }

  /** An answer that is no error, and only says that there is nothing for these values. It may go on to list what there is. */
  private isMiss(observed: Observation, args: JsonObject): boolean {
    const { outcome, message = '' } = observed;
    if (outcome === 'empty' || this.isTurnedDown(observed, args)) return true;
    if (message.length < LONGEST_MISS) return NOT_FOUND.test(message);
    const opening = message.slice(0, LONGEST_MISS).split('\n', 3);
    return opening.some(
      (line) => NOT_FOUND.test(line) && this.madeUp.some((field) => this.isQuoted(field, line, args)),
    );
  }

  private isQuoted({ listedName }: Field, error = this.error, args = this.args): boolean {
    const standsAlone = (leaf: string) =>
      error
        .split(leaf)
        .slice(1)
        .some((rest) => !/^[.-]?\w/.test(rest));
    return leavesOf(args[listedName]).some((leaf) => leaf.length > 1 && standsAlone(leaf));
  }

  private isNew(field: Field, value: unknown): boolean {
    const isTried = this.tried.some(([other, earlier]) => other === field && isDeepStrictEqual(earlier, value));
    return !isTried && this.examination.accepts(field, value);
  }

  private nextGuess(leastScore: number): [Field, unknown] | undefined {
    const offers = this.madeUp.flatMap((field) => {
      const made = this.original[field.listedName];
      const candidates = [...candidatesFor(this.tool, field, this.links, this.error, made), { value: made, score: 1 }];
      const best = candidates.find(({ value, score }) => score >= leastScore && this.isNew(field, value));
      const blame = Number(this.isQuoted(field)) + Number(namesField(this.error, field.name));
      const attempts = this.tried.filter(([other]) => other === field).length;
      return best ? [{ field, value: best.value, merit: best.score + 3 * blame - attempts }] : [];
    });
    const [offer] = offers.sort((a, b) => b.merit - a.merit);
    return offer && [offer.field, offer.value];
  }
}
