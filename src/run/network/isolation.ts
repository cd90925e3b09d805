import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { shellWord } from '../../text/escape.js';

const UNSHARE = ['unshare', '--map-root-user', '--net'] as const;

let isAllowed: boolean | undefined;

/** Whether this machine can run a command with no network at all: Linux can, unless its host forbids it. */
export function canIsolate(): boolean {
  const [program, ...flags] = UNSHARE;
  isAllowed ??= spawnSync(program, [...flags, 'true'], { stdio: 'ignore' }).status === 0;
  return isAllowed;
}

/** A program and its arguments that run a shell command with no network, and then save the kernel's counters. */
export function isolated(command: string, countersFile: string): [string, ...string[]] {
  const script = `/bin/sh -c "$0"; code=$?; /bin/cat /proc/net/snmp /proc/net/snmp6 > ${shellWord(countersFile)} 2>&1; exit $code`;
  return [...UNSHARE, '/bin/sh', '-c', script, command];
}

/** Whether an isolated command tried to reach any address, in whatever language and by whatever client. */
export function triedToConnect(countersFile: string): boolean {
  const counters = existsSync(countersFile) ? readFileSync(countersFile, 'utf8') : '';
  const [names = [], counts = []] = counters.split('\n', 2).map((line) => line.split(' '));
  return Number(counts[names.indexOf('OutNoRoutes')]) > 0 || /^Ip6OutNoRoutes\s+[1-9]/m.test(counters);
}
