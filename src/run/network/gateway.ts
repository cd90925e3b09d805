import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { type AddressInfo, connect, createServer as createRelay, type Server, type Socket } from 'node:net';
import { type Duplex, pipeline } from 'node:stream';
import { type ApiReply, apiError } from '../loopback-http.js';

/** What a run did on the network. */
export interface Traffic {
  reached: Set<string>;
  /** The hosts that were cut off, or the requests that a recording lacks. */
  refused: Set<string>;
  /** Its first request to the Apify API. */
  apiRequest?: string;
}

/** One run's loopback address, which stands for Apify Proxy and the Apify API. */
export interface Gateway {
  port: number;
  /** The file of a certificate that the run must trust. */
  certificateFile?: string;
  close(): Promise<void>;
}

export const PROXY_STATUS_PATH = '/firstcall-proxy-status';

/** Answers what the SDK addresses to Apify. Undefined for a request to anywhere else. */
export function answerForApify(method: string, url: URL, port: number, traffic: Traffic): ApiReply | undefined {
  if (url.host !== `127.0.0.1:${port}`) return undefined;
  if (url.pathname.startsWith(PROXY_STATUS_PATH))
    return { body: { connected: true, connectionError: null, isManInTheMiddle: false } };
  traffic.apiRequest ??= `${method} ${url.pathname}`;
  return apiError(403, 'local-run', 'A local run by firstcall has no Apify API.');
}

function splice(a: Duplex, b: Duplex): void {
  pipeline(a, b, a, () => {
    a.destroy();
    b.destroy();
  });
}

/** Makes a function that closes a server with all its connections. */
function closerOf(server: Server): () => Promise<void> {
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => sockets.add(socket.on('close', () => sockets.delete(socket))));
  return async () => {
    for (const socket of sockets) socket.destroy();
    await new Promise((closed) => server.close(closed));
  };
}

/** Offers a loopback port as a local socket too. */
export async function relay(path: string, port: number): Promise<() => Promise<void>> {
  const server = createRelay((socket) => splice(socket, connect(port, '127.0.0.1')));
  const close = closerOf(server);
  await once(server.listen(path), 'listening');
  return close;
}

/** A plain forward proxy, which either lets everything through unread or nothing. */
export async function startPlainGateway(isOpen: boolean, traffic: Traffic): Promise<Gateway> {
  function admits(host: string): boolean {
    (isOpen ? traffic.reached : traffic.refused).add(host);
    return isOpen;
  }

  const server = createServer((incoming, response) => {
    const { method = 'GET', url: target = '/' } = incoming;
    const url = URL.parse(target, `http://127.0.0.1:${port}`);
    const reply = url && answerForApify(method, url, port, traffic);
    if (reply)
      return response
        .writeHead(reply.status ?? 200, { 'content-type': 'application/json' })
        .end(JSON.stringify(reply.body));
    if (!url || !admits(url.host) || url.protocol !== 'http:') return response.destroy();
    const { 'proxy-authorization': _password, 'proxy-connection': _hop, ...headers } = incoming.headers;
    const outgoing = request(url, { method, headers, agent: false }, (answer) =>
      pipeline(answer, response.writeHead(answer.statusCode ?? 502, answer.rawHeaders), () => {}),
    );
    response.on('close', () => outgoing.destroy());
    return incoming.pipe(outgoing).on('error', () => response.destroy());
  });

  server.on('connect', ({ url: address = '' }, client, head) => {
    client.on('error', () => {});
    // axios would wait for ever on a tunnel that closed with no answer.
    const decline = () => client.end('HTTP/1.1 502 Bad Gateway\r\nconnection: close\r\n\r\n');
    const [, host, targetPort] = /^\[?(.+?)\]?:(\d{1,5})$/.exec(address) ?? [];
    // Some clients tunnel even to the gateway itself, for the proxy's status or the API.
    if (!host || Number(targetPort) > 65_535 || !(address === `127.0.0.1:${port}` || admits(address))) return decline();
    const upstream = connect(Number(targetPort), host, () => {
      upstream.off('error', decline);
      client.write('HTTP/1.1 200 Connection established\r\n\r\n');
      upstream.write(head);
      splice(client, upstream);
    });
    client.on('close', () => upstream.destroy());
    return upstream.on('error', decline);
  });

  const close = closerOf(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return { port, close };
}
