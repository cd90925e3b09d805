import { Socket } from 'node:net';
import type { ConnectionOptions } from 'node:tls';
import type { PreloadEvent, PreloadOrders } from './protocol.js';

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

function refuse(socket: Socket, address: string): Socket {
  const error = Object.assign(new Error(`connect ECONNREFUSED ${address}`), {
    code: 'ECONNREFUSED',
    syscall: 'connect',
  });
  setImmediate(() => socket.destroy(error));
  return Object.assign(socket, { connecting: true });
}

/** A TLS socket is made for either TCP or a local socket before it connects, so it must be told earlier. */
function redirectTls(path: string): void {
  const tls: typeof import('node:tls') = require('node:tls');
  const { connect } = tls;
  tls.connect = (...args: unknown[]) => {
    const [options, listener] = readArguments(args);
    // The peer is always the gateway, which checks the upstream's own certificate.
    return connect({ ...options, path: options.path || path, checkServerIdentity: () => undefined }, listener);
  };
}

/** Every TCP connection of fetch, axios, got and the rest starts in `Socket.prototype.connect`. */
export function steerSockets(orders: PreloadOrders, note: (event: PreloadEvent) => void): void {
  const { connections, gatewayPort, gatewayPath } = orders;
  const connect = Socket.prototype.connect as (this: Socket, ...args: unknown[]) => Socket;
  const noted = new Set<string>();
  if (connections === 'redirect') redirectTls(gatewayPath);

  Socket.prototype.connect = function (this: Socket, ...args: unknown[]) {
    const [{ path, host, port }, ...listeners] = readArguments(args);
    if (path) return connect.apply(this, args);
    const isGateway = host === '127.0.0.1' && Number(port) === gatewayPort;
    if (isGateway || connections === 'redirect') return connect.call(this, { path: gatewayPath }, ...listeners);
    const address = `${host ?? 'localhost'}:${port}`;
    if (!noted.has(address)) note({ kind: 'connect', host: address });
    noted.add(address);
    return connections === 'allow' ? connect.apply(this, args) : refuse(this, address);
  };
}
