import { Server } from 'node:net';
import type { Note } from './protocol.js';
import { isIdle } from './waits.js';

const CHECK_MS = 500;
const QUIET_CHECKS = 4;
/** Work on another thread shows only as processor time. */
const QUIET_MICROSECONDS = 25_000;

/** Ends a process that listens on a port and has gone quiet. With the network cut, no request will ever reach it. */
export function endIdleServer(note: Note): void {
  const { setInterval } = globalThis;
  const { listen } = Server.prototype;
  let [quietChecks, used] = [0, process.cpuUsage()];

  function check(): void {
    const { user, system } = process.cpuUsage(used);
    const isListening = process.getActiveResourcesInfo().includes('TCPServerWrap');
    used = process.cpuUsage();
    quietChecks = isListening && isIdle() && user + system < QUIET_MICROSECONDS ? quietChecks + 1 : 0;
    if (quietChecks < QUIET_CHECKS) return;
    note({ kind: 'serves' });
    process.kill(process.pid, 'SIGKILL');
  }

  Server.prototype.listen = function (this: Server, ...args: unknown[]) {
    Server.prototype.listen = listen;
    setInterval(check, CHECK_MS).unref();
    return Reflect.apply(listen, this, args);
  };
}
