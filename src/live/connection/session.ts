import type { Tool } from '../../json/schema.js';
import type { JsonObject } from '../../json/values.js';
import { Channel, type RequestOptions } from './channel.js';
import { type Greeting, initialize, negotiate } from './handshake.js';
import { STATELESS, statelessHeaders, statelessParams } from './stateless.js';
import type { OpenWire } from './wire.js';

/** A conversation with one server, in whichever revision it speaks. */
export class Session {
  private constructor(
    readonly channel: Channel,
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
      return new Session(channel, await (isOlder ? initialize : negotiate)(channel, limits), limits);
    } catch (error) {
      onFailure(channel);
      await channel.wire.close();
      throw error;
    }
  }

  get isStateless(): boolean {
    return this.greeting.revision === STATELESS;
  }

  /** Throws a NoAnswer. */
  request(method: string, params: JsonObject, overrides: Partial<RequestOptions> & { tool?: Tool } = {}) {
    const options = { ...this.limits, ...overrides };
    if (!this.isStateless) return this.channel.request(method, params, options);
    const headers = statelessHeaders(method, params, overrides.tool);
    return this.channel.request(method, statelessParams(params), { ...options, headers });
  }

  close(): Promise<void> {
    return this.channel.wire.close();
  }
}
