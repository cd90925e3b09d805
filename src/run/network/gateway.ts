import { once } from 'node:events';
import { createServer as createHttpServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { createServer as createTlsServer, TLSSocket } from 'node:tls';
import { GATEWAY_TLS } from '../preload/protocol.js';
import { type HttpRequest, type HttpResponse, readBody, withoutTransferHeaders } from './messages.js';

/** What becomes of a run's traffic. */
export interface GatewayHandlers {
  /** Undefined closes the connection. The signal fires when the gateway closes. */
  answer(request: HttpRequest, signal: AbortSignal): Promise<HttpResponse | undefined>;
  /** A connection carried something other than HTTP, and was closed. */
  onUnreadable(): void;
  /** Whether tunnels lead to their real destinations, unread. */
  opensTunnels: boolean;
}

/** One run's HTTP proxy. It also stands for Apify Proxy and the Apify API. */
export interface Gateway {
  port: number;
  close(): Promise<void>;
}

/** Requests to the gateway's own port are given this origin. */
export const APIFY_API = 'https://api.apify.com';

const TLS_HANDSHAKE = 0x16;
/** In some protocols, such as MySQL's, the client waits for the server to speak first. */
const FIRST_BYTE_MS = 5000;
const TUNNEL_OPENED = 'HTTP/1.1 200 Connection established\r\n\r\n';

function openTunnel(client: Socket, { hostname, port }: URL): void {
  // axios would wait for ever on a tunnel that closed with no answer.
  const decline = () => client.end('HTTP/1.1 502 Bad Gateway\r\nconnection: close\r\n\r\n');
  const upstream = connect(Number(port || 80), hostname.replace(/^\[|\]$/g, ''), () => {
    upstream.off('error', decline).on('error', () => client.destroy());
    client.write(TUNNEL_OPENED);
    client.pipe(upstream).pipe(client);
  });
  upstream.on('error', decline);
  client.on('close', () => upstream.destroy());
}

/** Listens on a local socket and on a free port of 127.0.0.1. */
export async function startGateway(path: string, handlers: GatewayHandlers): Promise<Gateway> {
  const closing = new AbortController();
  const sockets = new Set<Socket>();

  function urlOf({ url = '/', headers, socket }: IncomingMessage): string {
    const origin = `${socket instanceof TLSSocket ? 'https' : 'http'}://${headers.host}`;
    const whole = new URL(url.startsWith('/') ? origin + url : url);
    const path = url.startsWith('/') ? url : whole.pathname + whole.search;
    return (whole.host === ownHost() ? APIFY_API : whole.origin) + path;
  }

  async function respond(incoming: IncomingMessage, outgoing: ServerResponse): Promise<unknown> {
    const { method = 'GET', headers } = incoming;
    const request = { method, url: urlOf(incoming), headers, body: await readBody(incoming) };
    const response = await handlers.answer(request, closing.signal);
    if (!response) return outgoing.destroy();
    // An open connection whose answer is left unread would keep the run from ending.
    const transfer = { 'content-length': response.body.length, connection: 'close' };
    return outgoing
      .writeHead(response.status, { ...withoutTransferHeaders(response.headers), ...transfer })
      .end(response.body);
  }

  function refuse({ code }: NodeJS.ErrnoException, socket: { destroy(): void }): void {
    if (code !== 'ECONNRESET' && code !== 'EPIPE' && code !== 'HPE_INVALID_EOF_STATE') handlers.onUnreadable();
    socket.destroy();
  }

  const http = createHttpServer({ maxHeaderSize: 2 ** 20 }, (incoming, outgoing) =>
    respond(incoming, outgoing).catch(() => outgoing.destroy()),
  ).on('clientError', refuse);
  const tls = createTlsServer(
    { ...GATEWAY_TLS.options, pskCallback: () => GATEWAY_TLS.key, ALPNProtocols: ['http/1.1'] },
    (socket) => http.emit('connection', socket),
  ).on('tlsClientError', refuse);

  /** Hands a connection, or what comes through a tunnel, to the server for its protocol. */
  function accept(socket: Socket): void {
    const silence = setTimeout(() => refuse(new Error('It sent nothing.'), socket), FIRST_BYTE_MS).unref();
    socket.once('close', () => clearTimeout(silence));
    socket.once('readable', () => {
      clearTimeout(silence);
      const start: Buffer | null = socket.read();
      if (start === null) return socket.destroy();
      socket.unshift(start);
      return (start[0] === TLS_HANDSHAKE ? tls : http).emit('connection', socket);
    });
  }

  http.on('connect', ({ url: address }, client: Socket, head) => {
    client.on('error', () => {}).unshift(head);
    const destination = URL.parse(`http://${address}`);
    // Some clients tunnel even to the gateway itself, for the proxy's status or the API.
    if (handlers.opensTunnels && destination && address !== ownHost()) return openTunnel(client, destination);
    client.write(TUNNEL_OPENED);
    return accept(client);
  });

  function keep(socket: Socket): void {
    sockets.add(socket.on('error', () => {}).on('close', () => sockets.delete(socket)));
    accept(socket);
  }
  const [local, loopback] = [createServer(keep).listen(path), createServer(keep).listen(0, '127.0.0.1')];
  await Promise.all([once(local, 'listening'), once(loopback, 'listening')]);
  const { port } = loopback.address() as AddressInfo;
  const ownHost = () => `127.0.0.1:${port}`;

  return {
    port,
    async close() {
      closing.abort();
      for (const socket of sockets) socket.destroy();
      await Promise.all([local, loopback].map((server) => once(server.close(), 'close')));
    },
  };
}
