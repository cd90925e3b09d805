import { isObject, type JsonObject, valueAt } from '../../json/values.js';
import { clip, listOf } from '../../text/words.js';
import type { Channel, Reply, RequestOptions } from './channel.js';
import { CAPABILITIES, clientInfo, META, STATELESS, statelessHeaders, statelessParams } from './stateless.js';
import { NoAnswer } from './wire.js';

/** The revisions that open with `initialize`, newest first. */
const WITH_HANDSHAKE = ['2025-11-25', '2025-06-18', '2025-03-26', '2024-11-05', '2024-10-07'];
const UNSUPPORTED_VERSION = -32022;
/** Some older servers say nothing to a method that they do not know. */
const DISCOVERY_MS = 2000;

export interface Greeting {
  revision: string;
  /** What the server calls itself. */
  serverName?: string;
  /** What it tells an agent about its tools as a whole. */
  instructions?: string;
  hasTasks?: boolean;
}

class NoCommonRevision extends NoAnswer {
  constructor(offered: unknown[]) {
    const names = listOf(offered.map((revision) => clip(String(revision), 30)));
    super(`the server speaks MCP ${names}, and firstcall speaks ${WITH_HANDSHAKE.at(-1)} to ${STATELESS}`);
  }
}

const nameIn = (info: unknown) => (isObject(info) && typeof info.name === 'string' ? info.name : undefined);

const instructionsIn = ({ instructions }: JsonObject) => (typeof instructions === 'string' ? instructions : undefined);

function revisionsIn({ result, error }: Reply): unknown[] | undefined {
  const offered = error?.code === UNSUPPORTED_VERSION ? valueAt(error.data, ['supported']) : result?.supportedVersions;
  return Array.isArray(offered) && offered.length > 0 ? offered : undefined;
}

function discover(channel: Channel, options: RequestOptions): Promise<Reply> {
  const method = 'server/discover';
  return channel.request(method, statelessParams({}), { ...options, headers: statelessHeaders(method, {}) });
}

const statelessGreeting = (result: JsonObject = {}): Greeting => ({
  revision: STATELESS,
  serverName: nameIn(result.serverInfo ?? valueAt(result, ['_meta', `${META}serverInfo`])),
  instructions: instructionsIn(result),
});

/** Opens the way that every revision before the stateless one does. */
export async function initialize(
  channel: Channel,
  options: RequestOptions,
  protocolVersion = WITH_HANDSHAKE[0],
): Promise<Greeting> {
  const params = { protocolVersion, capabilities: CAPABILITIES, clientInfo: clientInfo() };
  const { result, error } = await channel.request('initialize', params, options);
  if (error) {
    // A stateless server that was slow to start may have missed the first question.
    const discovered = await discover(channel, options).catch(() => undefined);
    if (discovered && revisionsIn(discovered)?.includes(STATELESS)) return statelessGreeting(discovered.result);
    throw new NoAnswer(`the server refused to initialize: ${error.message}`);
  }
  const revision = WITH_HANDSHAKE.find((known) => known === result.protocolVersion);
  if (revision === undefined) throw new NoCommonRevision([result.protocolVersion]);
  channel.wire.useRevision?.(revision);
  await Promise.race([channel.notify('notifications/initialized'), pause(options)]);
  const hasTasks = valueAt(result, ['capabilities', 'tasks', 'requests', 'tools', 'call']) !== undefined;
  return { revision, serverName: nameIn(result.serverInfo), instructions: instructionsIn(result), hasTasks };
}

const pause = ({ timeoutMs }: RequestOptions) =>
  new Promise((resolve) => setTimeout(resolve, Math.min(timeoutMs, DISCOVERY_MS)).unref());

/** Asks for the stateless revision first, and takes any answer but a clear one as a sign of an older server. */
export async function negotiate(channel: Channel, options: RequestOptions): Promise<Greeting> {
  const timeoutMs = Math.min(options.timeoutMs, DISCOVERY_MS);
  const reply = await discover(channel, { ...options, timeoutMs }).catch(() => undefined);
  const offered = reply && revisionsIn(reply);
  if (!offered) return initialize(channel, options);
  if (offered.includes(STATELESS)) return statelessGreeting(reply.result);
  const shared = WITH_HANDSHAKE.find((revision) => offered.includes(revision));
  if (shared === undefined) throw new NoCommonRevision(offered);
  return initialize(channel, options, shared);
}
