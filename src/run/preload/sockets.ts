import dns from 'node:dns';
import { isIP, Socket } from 'node:net';
import { resolve } from 'node:path';
import tls, { type ConnectionOptions, type TLSSocket } from 'node:tls';
import { isWithin } from './paths.js';
import { GATEWAY_TLS, type HookSettings, type Note } from './protocol.js';

/** Any public address would do. Nothing is sent to it, since every connection goes to the gateway. */
const MADE_UP_ADDRESS = '93.184.215.14';

/** The options and the listener of any of the ways to call `connect`. */
function readArguments(given: unknown[]): [ConnectionOptions, ...(() => void)[]] {
  const args = given.flat();
  const [first, second] = args;
  const options: ConnectionOptions = { ...(args.find((arg) => typeof arg === 'object') as object) };
  if (typeof first === 'string' && Number.isNaN(Number(first))) options.path = first;
  else if (typeof first !== 'object') options.port = Number(first);
  if (typeof second === 'string') options.host = second;
  return [options, ...args.filter((arg): arg is () => void => typeof arg === 'function')];
}

/** Some code looks a host up before it connects, to refuse private addresses. */
function makeUpAddresses(): void {
  const substitute = (host: unknown) =>
    typeof host === 'string' && host !== '' && host !== 'localhost' && !isIP(host) ? MADE_UP_ADDRESS : host;
  for (const owner of [dns, dns.promises]) {
    const lookup = new Proxy(owner.lookup, {
      apply: (target, self, [host, ...rest]) => Reflect.apply(target, self, [substitute(host), ...rest]),
    });
    Object.assign(owner, { lookup });
  }
}

/**
 * Node 26 takes bytes that wait on a request's new socket for a stray answer, and hangs up. In a tunnel the gateway is
 * near enough for its half of the handshake to be there already, as no real server's is.
 */
function expectingHandshake(socket: TLSSocket): TLSSocket {
  const { _handle: handle } = socket as { _handle?: { hasPendingRead?(): boolean } };
  if (handle) handle.hasPendingRead = () => false;
  return socket;
}

/** Sends every connection to the gateway. Those of fetch, axios, got and the rest all start in these two functions. */
export function redirectSockets(settings: HookSettings, note: Note, onConnect?: () => void): void {
  const { gatewayPath, gatewayPort, workspace, allowsLocalSockets } = settings;
  const isLeftAlone = ({ path }: ConnectionOptions) =>
    Boolean(path && (allowsLocalSockets || path === gatewayPath || isWithin(resolve(path), workspace)));

  function noteAttempt({ path, host, port }: ConnectionOptions): void {
    const address = path || `${host ?? 'localhost'}:${port}`;
    if (address !== `127.0.0.1:${gatewayPort}`) note({ kind: 'connect', address });
    onConnect?.();
  }

  const connect = Socket.prototype.connect as (this: Socket, ...args: unknown[]) => Socket;
  Socket.prototype.connect = function (this: Socket, ...args: unknown[]) {
    const [options, ...listeners] = readArguments(args);
    if (isLeftAlone(options)) return connect.apply(this, args);
    noteAttempt(options);
    return connect.call(this, { path: gatewayPath }, ...listeners);
  };

  const connectSecurely = tls.connect;
  tls.connect = (...args: unknown[]) => {
    const [options, listener] = readArguments(args);
    const { socket, servername, ALPNProtocols, timeout } = options;
    if (!socket && isLeftAlone(options)) return connectSecurely(options, listener);
    if (!socket) noteAttempt(options);
    const secure = connectSecurely(
      {
        ...GATEWAY_TLS.options,
        ...(socket ? { socket } : { path: gatewayPath }),
        servername,
        ALPNProtocols,
        timeout,
        pskCallback: () => ({ psk: GATEWAY_TLS.key, identity: 'firstcall' }),
        // The gateway checks the certificate of any upstream that it reaches.
        checkServerIdentity: () => undefined,
      },
      listener,
    );
    return socket ? expectingHandshake(secure) : secure;
  };
  if (!allowsLocalSockets) makeUpAddresses();
}
