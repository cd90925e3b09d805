import { base } from '../../../probes/base.js';
import { typical } from '../../../probes/typical.js';
import type { Observation } from '../../core/observation.js';
import type { Call } from '../../core/report.js';
import type { Examination } from '../../core/rule.js';
import type { ConfiguredCall } from '../../core/settings.js';
import { isReadOnly } from '../../core/tool-effects.js';
import { execute } from '../../engine/execute.js';
import { plan, predictCall } from '../../engine/plan.js';
import type { Tool } from '../../json/schema.js';
import type { JsonObject } from '../../json/values.js';
import { errorWords } from '../../rules/observed/failures.js';
import { senderFor, type Turn } from '../replay.js';
import type { Tally } from '../tally.js';
import type { Caller, Exchange } from './caller.js';
import { failedAssertion } from './captures.js';
import { FirstCall, gotError, type Send, worked } from './first-call.js';
import type { Links } from './links.js';
import { opens } from './order.js';

/** What the tools of one server share. */
export interface Shared {
  caller: Caller;
  tally: Tally;
  links: Links;
  /** The calls that the limit has left, once those that are planned for other tools are set aside. */
  roomFor(run: ToolRun): number;
}

/** The calls that looked for working values, and that are none of a probe's. */
const ATTEMPT = { name: 'attempt' };

const keyOf = (args: JsonObject | undefined) => JSON.stringify(args && Object.entries(args).sort()) ?? '';

/** All the calls of one tool: the search for one that works, the config's, and then those of the engine's plan. */
export class ToolRun {
  readonly tool: Tool;
  /** Present once its first call has been sent. */
  first?: FirstCall;
  /** Present once it has had all its calls. */
  done?: Examination;
  private readonly made = new Map<string, { args?: JsonObject; observed: Observation }>();
  private spent = 0;

  constructor(
    readonly turn: Turn,
    private readonly shared: Shared,
  ) {
    this.tool = turn.examination.tool as Tool;
  }

  /** The planned calls that it has yet to send. */
  get reserved(): number {
    return this.done ? 0 : Math.max(0, this.turn.expected.length - this.spent);
  }

  /** The captured values that it waits for. What its own calls capture, they capture first. */
  get missing(): string[] {
    const { samples, calls = [] } = this.turn.examination.settings;
    const own = this.first ? [] : calls.flatMap(({ capture = {} }) => Object.keys(capture));
    return this.shared.caller.captures.missingIn([samples, calls]).filter((name) => !own.includes(name));
  }

  async start(): Promise<FirstCall | undefined> {
    if (this.turn.expected.length === 0) return undefined;
    for (const call of this.turn.examination.settings.calls ?? []) {
      if (call.capture || call.assert) await this.sendConfigured(call);
    }
    const send: Send = async (args, isExtra) =>
      isExtra ? (await this.sendExtra(args))?.observed : this.sendOnce(args);
    // A tool that the limit leaves one call must spend it on the minimal one.
    this.first = new FirstCall(this.planned(), this.shared.links, send, this.turn.expected.length > 1 ? typical : base);
    if (this.missing.length === 0) await this.first.start();
    return this.first;
  }

  async finish(): Promise<void> {
    const { missing: names, turn, first, shared } = this;
    if (names.length > 0) {
      this.done = { ...turn.examination, doubt: { code: 'not-captured', data: { names } } };
      return;
    }
    const examination = this.planned(first?.guesses);
    const maxCalls = Math.min(turn.maxCalls ?? Infinity, shared.roomFor(this) + this.spent);
    const sender = senderFor(turn, (call) => this.sendPlanned(call));
    this.done = this.withAttempts(await execute(examination, { ...sender, maxCalls }));
  }

  /** Sends a call that the plan has no place for. */
  async sendExtra(args: JsonObject): Promise<Exchange | undefined> {
    return this.shared.roomFor(this) > this.reserved ? this.send(args) : undefined;
  }

  private planned(guesses?: JsonObject): Examination {
    const { target, planning, config, server } = this.turn.examination;
    const targets = this.shared.caller.captures.fill(config.targets);
    return { ...plan(target, planning?.probes ?? [], { ...config, targets }, guesses), server };
  }

  private async send(args: JsonObject | undefined): Promise<Exchange | undefined> {
    const { caller, tally, links } = this.shared;
    const exchange = await tally.send(() => caller.call(this.tool, args));
    const { observed, result } = exchange ?? {};
    if (!observed) return undefined;
    const needed = this.statedPrerequisite(observed);
    if (needed !== undefined) observed.doubt = { code: 'needs-setup', data: { tool: needed } };
    if (this.first?.isTurnedDown(observed, args))
      observed.doubt = { code: 'made-up-value', data: { words: errorWords(observed) } };
    else if (result && worked(observed)) links.learn(this.tool, result, args, this.first?.madeUpIn(args) ?? {});
    // A call keeps its first ending, unless that was an error and it has worked since.
    const earlier = this.made.get(keyOf(args))?.observed;
    if (!earlier || (!worked(earlier) && worked(observed))) this.made.set(keyOf(args), { args, observed });
    return exchange;
  }

  /** The tool that an error asks for, where the listing has said as much. Such an error is no fault. */
  private statedPrerequisite(observed: Observation): string | undefined {
    const { target } = this.turn.examination;
    if (!gotError(observed) || observed.hiddenFailure || target.kind !== 'tool') return undefined;
    const [inError, inListing] = [errorWords(observed), JSON.stringify(this.tool)].map(
      (text) => new Set(text.match(/[\w-]+/g)),
    );
    const isOpener = (name: string) => name !== this.tool.name && /[_-]|[a-z][A-Z]/.test(name) && opens({ name });
    return target.server?.toolNames.find((name) => inError?.has(name) && inListing?.has(name) && isOpener(name));
  }

  private async sendOnce(args: JsonObject | undefined): Promise<Observation | undefined> {
    const known = this.made.get(keyOf(args));
    if (known || this.shared.roomFor(this) <= 0) return known?.observed;
    this.spent++;
    return (await this.send(args))?.observed;
  }

  private async sendConfigured({ arguments: given, capture, assert }: ConfiguredCall): Promise<void> {
    const { captures } = this.shared.caller;
    if (captures.missingIn([given, assert]).length > 0) return;
    const args = captures.fill(given);
    this.spent++;
    const { observed, result } = (await this.send(args)) ?? {};
    if (!observed) return;
    const answer = result ?? { content: [{ type: 'text', text: observed.message }] };
    observed.failedAssertion =
      failedAssertion(answer, captures.fill(assert)) ?? (worked(observed) ? captures.take(answer, capture) : undefined);
    if (observed.failedAssertion) this.made.set(keyOf(args), { args, observed });
  }

  /** A failure counts against a call only if the call that worked still does, since calls change the server's state. */
  private async sendPlanned(call: Call): Promise<Observation | undefined> {
    const isNew = !this.made.has(keyOf(call.arguments));
    const observed = await this.sendOnce(call.arguments);
    const { first, turn } = this;
    const isBlamed = isNew && gotError(observed) && observed.outcome !== 'crashed' && !observed.hiddenFailure;
    if (!isBlamed || !first?.works || !call.invited || call.expected || isReadOnly(this.tool)) return observed;
    if (!turn.examination.allows(call) || worked((await this.sendExtra(first.args))?.observed)) return observed;
    return { ...observed, doubt: { code: 'state-changed', data: { words: errorWords(observed) } } };
  }

  private withAttempts(examination: Examination): Examination {
    const calls = new Map(examination.calls);
    const reported = new Set(
      [...calls.values()].filter(({ observed }) => observed).map((call) => keyOf(call.arguments)),
    );
    const isSettled = [...this.made.values()].some(({ observed }) => worked(observed) && !observed.doubt);
    const attempts = [...this.made].filter(([key]) => !reported.has(key));
    for (const [at, [, { args, observed }]] of attempts.entries()) {
      const call = predictCall(ATTEMPT, { variant: String(at + 1), arguments: args }, undefined);
      // A value that was turned down on the way to a working call leaves nothing open about the tool.
      const doubt = observed.doubt?.code === 'made-up-value' && isSettled ? undefined : observed.doubt;
      calls.set(call.id, { ...call, planned: true, observed: { ...observed, doubt } });
    }
    const madeUpIn = (call: Call) =>
      call.probe === ATTEMPT.name ? Object.keys(call.arguments ?? {}) : examination.madeUpIn(call);
    return { ...examination, calls, madeUpIn };
  }
}
