import { endedWell } from '../../core/calls.js';
import type { Observation } from '../../core/observation.js';
import type { SetupCall } from '../../core/settings.js';
import type { Tool } from '../../json/schema.js';
import type { JsonObject } from '../../json/values.js';
import { Undetermined } from '../../system/errors.js';
import type { ServerAddress } from '../connection/address.js';
import { connect } from '../connection/connect.js';
import type { Session } from '../connection/session.js';
import { callTool } from '../connection/tools.js';
import { NoAnswer, type Noise } from '../connection/wire.js';
import { observeReply, orNoAnswer } from '../observe-reply.js';
import type { CallResult } from '../tally.js';
import { type Captures, failedAssertion } from './captures.js';

const MOST_SILENCES = 3;
/** After a tool has ended the server this often, more of its calls would only restart it again. */
const MOST_EXITS = 3;

export interface Exchange extends CallResult {
  result?: JsonObject;
}

export type Setup = readonly (SetupCall & { listed: Tool })[];

/** Sends calls one at a time, each in a session that has had the config's set-up calls. */
export class Caller {
  private session: Session | undefined;
  private isSetUp = false;
  private setUps = 0;
  private silences = 0;
  private lastTool?: Tool;
  private earlierNoise?: Noise;
  private readonly exits = new Map<Tool, number>();
  private readonly failingMs = new Map<Tool, number>();
  private readonly stuckTools = new Set<Tool>();

  constructor(
    private readonly address: ServerAddress,
    private readonly first: Session,
    private readonly setup: Setup,
    readonly captures: Captures,
  ) {
    this.session = first;
  }

  get noise(): Noise | undefined {
    const noises = [this.earlierNoise, this.session?.channel.wire.noise?.()];
    return noises.find((noise) => noise?.spoilsMessage) ?? noises.find(Boolean);
  }

  /** Whether a new connection finds the server as it was before any call. */
  get canStartAfresh(): boolean {
    return 'command' in this.address || Boolean(this.session?.channel.wire.hasSession?.());
  }

  /** Connects and sets up, unless that is done. Throws a UserError or Undetermined if it cannot. */
  async prepare(): Promise<Session> {
    if (this.session?.channel.lost) await this.startAfresh();
    this.session ??= await connect(this.address, this.first.limits);
    const { session } = this;
    session.onRenewal = () => this.setUp(session);
    if (!this.isSetUp) await this.setUp(session);
    return session;
  }

  async call(tool: Tool, args: JsonObject | undefined): Promise<Exchange> {
    if (this.stuckTools.has(tool)) return {};
    const session = await this.prepare();
    const startedAt = performance.now();
    const ending = await orNoAnswer(callTool(session, tool, () => this.captures.refresh(args)));
    const observed = observeReply(ending, tool, args, session.isStateless);
    const [previous, hasExited] = [this.lastTool, ending instanceof NoAnswer && observed.outcome === 'crashed'];
    // Work that another tool left running may be what ended the server.
    if (hasExited && previous && previous !== tool) observed.message += ` (the call before was to "${previous.name}")`;
    this.lastTool = hasExited ? undefined : tool;
    this.countFailureTime(tool, observed, performance.now() - startedAt);
    const isSilence = ending instanceof NoAnswer && !hasExited && !observed.malformed;
    this.silences = isSilence ? this.silences + 1 : 0;
    if (!(ending instanceof NoAnswer)) return { observed, result: ending.result };

    if (hasExited) this.exits.set(tool, (this.exits.get(tool) ?? 0) + 1);
    if (ending.outcome !== 'transport-failed' || this.exits.get(tool) === MOST_EXITS) this.stuckTools.add(tool);
    // A server that gave no answer may be stuck.
    await this.startAfresh();
    const calls = this.silences;
    return { observed, halt: calls < MOST_SILENCES ? undefined : { code: 'server-silent', data: { calls } } };
  }

  /** The next call gets a new connection. A transport that was handed to us cannot be opened twice, so it stays. */
  async startAfresh(): Promise<void> {
    if (!('transport' in this.address)) await this.close();
  }

  async close(): Promise<undefined> {
    await this.session?.close();
    this.earlierNoise = this.noise;
    [this.session, this.isSetUp] = [undefined, false];
  }

  /** A tool that only fails, and slowly, as one does whose browser will not start, gets one time-out's worth of calls. */
  private countFailureTime(tool: Tool, observed: Observation, ms: number): void {
    const total = endedWell(observed) ? -Infinity : (this.failingMs.get(tool) ?? 0) + ms;
    this.failingMs.set(tool, total);
    if (total > this.first.limits.timeoutMs) this.stuckTools.add(tool);
  }

  private async setUp(session: Session): Promise<void> {
    const isRepeat = this.setUps++ > 0;
    for (const { listed, tool, arguments: given = {}, capture, assert } of this.setup) {
      const fail = (cause: string) => new Undetermined({ code: 'setup-fails', data: { tool, cause } });
      const [missing] = this.captures.missingIn([given, assert]);
      if (missing !== undefined) throw fail(`no earlier set-up call captures {{${missing}}}`);
      const args = this.captures.fill(given);
      const ending = await orNoAnswer(callTool(session, listed, args));
      const observed = observeReply(ending, listed, args);
      if (ending instanceof NoAnswer || !ending.result || !endedWell(observed) || observed.hiddenFailure)
        throw fail(observed.message ?? observed.outcome);
      const fault =
        failedAssertion(ending.result, this.captures.fill(assert)) ??
        this.captures.take(ending.result, capture, isRepeat);
      if (fault !== undefined) throw fail(fault);
    }
    this.isSetUp = true;
  }
}
