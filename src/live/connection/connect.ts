import { redactor } from '../../secrets/redact.js';
import { UserError } from '../../system/errors.js';
import { clip } from '../../text/words.js';
import {
  addressSecrets,
  type CommandAddress,
  describeAddress,
  type ServerAddress,
  type UrlAddress,
} from './address.js';
import type { Channel, RequestOptions } from './channel.js';
import { Session } from './session.js';
import { stdioWire } from './stdio.js';
import { transportWire } from './transport.js';
import { NoAnswer } from './wire.js';

/** How a server that speaks only the older SSE answers a POST. */
const NOT_STREAMABLE = [400, 404, 405];

async function startProgram(address: CommandAddress, limits: RequestOptions): Promise<Session> {
  let hasEnded = false;
  let printed: string | undefined;
  const onFailure = ({ lost, wire }: Channel) => {
    hasEnded = lost !== undefined;
    printed = wire.printed?.();
  };
  return Session.open(stdioWire(address), limits, { onFailure }).catch((error) => {
    // Some older servers exit on any request that comes before `initialize`.
    if (hasEnded) return Session.open(stdioWire(address), limits, { isOlder: true });
    // A program that serves HTTP, or waits for a login, says so and nothing more.
    const isSilent = error instanceof NoAnswer && error.outcome === 'timed-out';
    throw isSilent && printed ? new NoAnswer(`${error.message} on stdio. It printed: ${printed}`, 'timed-out') : error;
  });
}

async function reachUrl(address: UrlAddress, limits: RequestOptions): Promise<Session> {
  const { httpWire } = await import('./http.js');
  return Session.open(httpWire(address, 'streamable', limits.timeoutMs), limits).catch((error) => {
    if (!(error instanceof NoAnswer && NOT_STREAMABLE.includes(error.circumstances.httpStatus ?? 0))) throw error;
    return Session.open(httpWire(address, 'sse', limits.timeoutMs), limits, { isOlder: true }).catch((second) => {
      throw /non-200|content type/i.test(second.message) ? error : second;
    });
  });
}

/** Throws a UserError that says why there is no connection. */
export async function connect(address: ServerAddress, limits: RequestOptions): Promise<Session> {
  try {
    if ('transport' in address) return await Session.open(transportWire(address), limits);
    return await ('url' in address ? reachUrl(address, limits) : startProgram(address, limits));
  } catch (error) {
    if (!(error instanceof NoAnswer)) throw error;
    const cause = clip(redactor(addressSecrets(address))(error.message), 500).replace(/\.$/, '');
    const hint = error.circumstances.httpStatus === 404 ? " Check the URL's path, which is often /mcp." : '';
    throw new UserError(`Cannot connect to ${describeAddress(address)}: ${cause}.${hint}`);
  }
}
