import type { Readable, Writable } from 'node:stream';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { JSONRPCMessageSchema } from '@modelcontextprotocol/sdk/types.js';
import { LIMITS, megabytes } from '../system/limits.js';
import { readMessage } from './messages.js';

/** The SDK's own stdio transport reads with JSON.parse, which would round a large integer in a call. */
export function stdioTransport(input: Readable = process.stdin, output: Writable = process.stdout): Transport {
  /** Undefined while the rest of a line that is too long is skipped. */
  let line: string | undefined = '';
  const write = (message: object) =>
    new Promise<void>((done) => output.write(`${JSON.stringify(message)}\n`, () => done()));
  const refuse = (message: string) => void write({ jsonrpc: '2.0', id: null, error: { code: -32700, message } });

  function receive(text: string): void {
    const { data } = JSONRPCMessageSchema.safeParse(readMessage(text));
    if (data) transport.onmessage?.(data);
    else refuse(`A line must be a JSON-RPC message of at most ${LIMITS.nesting} levels.`);
  }

  function onData(chunk: string): void {
    for (const [at, part] of chunk.split('\n').entries()) {
      if (at > 0) {
        if (line?.trim()) receive(line);
        line = '';
      }
      if (line === undefined) continue;
      line += part;
      if (line.length <= LIMITS.requestBytes) continue;
      refuse(`The limit is ${megabytes(LIMITS.requestBytes)}.`);
      line = undefined;
    }
  }

  const transport: Transport = {
    start: async () => void input.setEncoding('utf8').on('data', onData),
    send: write,
    async close() {
      input.off('data', onData).pause();
      transport.onclose?.();
    },
  };
  return transport;
}
