import type { MadeUpAnswer } from '../../../core/upstream.js';
import { sleep } from '../clock.js';
import { type Fn, isFunction, isObject, nothing, type Options } from '../host.js';
import { acceptIn, STATUS_TEXTS, send } from '../network.js';
import { dropped } from '../promises.js';
import { unknown, withGaps } from '../unknown.js';
import { Buffer } from './buffer.js';
import { EventEmitter } from './events.js';

export const responseOf = ({ status, contentType }: MadeUpAnswer) => ({
  statusCode: status,
  statusMessage: STATUS_TEXTS[status],
  headers: { 'content-type': contentType },
});

class IncomingMessage extends EventEmitter {
  constructor(readonly answer: MadeUpAnswer) {
    super();
    Object.assign(this, responseOf(answer), { setEncoding: nothing, resume: nothing, destroy: nothing });
    dropped(
      sleep(1).then(() => {
        this.emit('data', Buffer.from(answer.body));
        this.emit('end');
      }),
    );
  }

  get pipe() {
    return unknown('IncomingMessage.pipe');
  }

  async *[Symbol.asyncIterator]() {
    yield Buffer.from(this.answer.body);
  }
}

function addressOf(
  protocol: string,
  args: unknown[],
  { hostname, host = 'localhost', port, path = '/' }: Options,
): string {
  const [first] = args;
  if (typeof first === 'string' || first instanceof URL) return new URL(first).href;
  return `${protocol}://${hostname ?? host}${port && ![80, 443].includes(Number(port)) ? `:${port}` : ''}${path}`;
}

export const http = (protocol: string) => () => {
  function request(...args: unknown[]) {
    const options = args.findLast(isObject) ?? {};
    const url = addressOf(protocol, args, options);
    const outgoing = new EventEmitter();
    let body: string | undefined;
    const write = (chunk: unknown) => {
      if (chunk !== undefined && !isFunction(chunk)) body = `${body ?? ''}${chunk}`;
    };
    let isSent = false;
    function end(chunk?: unknown) {
      write(chunk);
      if (isSent) return outgoing;
      isSent = true;
      dropped(
        send(options.method ?? 'GET', url, body, acceptIn(options.headers)).then(
          (answer) => outgoing.emit('response', new IncomingMessage(answer)),
          (error) => outgoing.emit('error', error),
        ),
      );
      return outgoing;
    }
    outgoing.on('response', args.find(isFunction) ?? (nothing as Fn));
    return Object.assign(outgoing, {
      write,
      end,
      setHeader: nothing,
      setTimeout: () => outgoing,
      destroy: nothing,
      abort: nothing,
    });
  }
  return {
    request,
    get: (...args: unknown[]) => request(...args).end(),
    Agent: class {},
    globalAgent: withGaps('globalAgent', {}),
    STATUS_CODES: STATUS_TEXTS,
    createServer: () => unknown('http.Server'),
  };
};
