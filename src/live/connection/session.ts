import type { Tool } from '../../json/schema.js';
import type { JsonObject } from '../../json/values.js';
import { Channel, type Reply, type RequestOptions } from './channel.js';
import { type Greeting, initialize, negotiate } from './handshake.js';
import { STATELESS, statelessHeaders, statelessParams } from './stateless.js';
import { NoAnswer, type OpenWire } from './wire.js';

type Overrides = Partial<RequestOptions> & { tool?: Tool };

/** A conversation with one server, in whichever revision it speaks. */
export class Session {
  /** Runs in a session that has replaced an expired one, before the refused request is sent again. */
  onRenewal?: () => Promise<void>;
  private isRenewing = false;

  private constructor(
    private readonly openWire: OpenWire,
    public channel: Channel,
    readonly greeting: Greeting,
    readonly limits: RequestOptions,
  ) {}

  /** `isOlder` skips the question about the stateless revision. `onFailure` sees the channel before it is closed. */
  static async open(
    openWire: OpenWire,
    limits: RequestOptions,
    { isOlder = false, onFailure = (_channel: Channel) => {} } = {},
  ): Promise<Session> {
    const channel = await Channel.open(openWire);
    try {
      return new Session(openWire, channel, await (isOlder ? initialize : negotiate)(channel, limits), limits);
    } catch (error) {
      onFailure(channel);
      await channel.close();
      throw error;
    }
  }

  get isStateless(): boolean {
    return this.greeting.revision === STATELESS;
  }

  /** Throws a NoAnswer. A request that met an expired session was not acted on, so it is sent once more. */
  async request(method: string, given: JsonObject | (() => JsonObject), overrides: Overrides = {}): Promise<Reply> {
    const params = typeof given === 'function' ? given : () => given;
    try {
      return await this.send(method, params(), overrides);
    } catch (error) {
      if (!(error instanceof NoAnswer && error.circumstances.isExpired) || this.isRenewing) throw error;
      await this.renew();
      return this.send(method, params(), overrides);
    }
  }

  close(): Promise<void> {
    return this.channel.close();
  }

  private send(method: string, params: JsonObject, overrides: Overrides): Promise<Reply> {
    const options = { ...this.limits, ...overrides };
    if (!this.isStateless) return this.channel.request(method, params, options);
    const headers = statelessHeaders(method, params, overrides.tool);
    return this.channel.request(method, statelessParams(params), { ...options, headers });
  }

  private async renew(): Promise<void> {
    const { channel } = await Session.open(this.openWire, this.limits, { isOlder: true });
    await this.close();
    this.channel = channel;
    this.isRenewing = true;
    try {
      await this.onRenewal?.();
    } finally {
      this.isRenewing = false;
    }
  }
}
