import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { causeOf, UserError } from '../../system/errors.js';
import type { TransportAddress } from './address.js';
import { NoAnswer, type OpenWire } from './wire.js';

/** A transport in this process passes objects by reference, which would hide what JSON makes of NaN or a Date. */
const asSent = <T>(message: T): T => JSON.parse(JSON.stringify(message));

/** Any transport of the MCP SDK, of version 1 or 2. */
export const transportWire =
  (address: TransportAddress): OpenWire =>
  async (listener) => {
    const transport = address.transport as Transport;
    if (typeof transport?.start !== 'function')
      throw new UserError('"transport" must be a transport of the MCP SDK, such as one of a linked pair.');
    transport.onmessage = (message) => {
      try {
        listener.message(asSent(message));
      } catch (error) {
        const unsendable = new NoAnswer(`the answer cannot be written as JSON: ${causeOf(error)}`, undefined, {
          isMalformed: true,
        });
        if ('id' in message) listener.fail(unsendable, message.id);
      }
    };
    transport.onclose = () => listener.fail(new NoAnswer('the transport is closed'));
    const fail = (error: unknown) => Promise.reject(new NoAnswer(causeOf(error)));
    await transport.start().catch(fail);
    return {
      send: (message, headers) => transport.send(asSent(message) as never, { headers } as never).catch(fail),
      useRevision: (revision) => transport.setProtocolVersion?.(revision),
      close: () => transport.close(),
    };
  };
