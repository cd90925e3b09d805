// On Linux, the kernel holds back every program of a run. Elsewhere only the hook in Node or Python does.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { shellWord } from '../../text/escape.js';
import type { Workspace } from './workspace.js';

const UNSHARE = ['unshare', '--map-root-user', '--mount'] as const;
const NO_NETWORK = '--net';

let isAllowed: boolean | undefined;

/** Whether this machine can give a command mounts and a network of its own: Linux can, unless its host forbids it. */
export function canIsolate(): boolean {
  const [program, ...flags] = UNSHARE;
  isAllowed ??= spawnSync(program, [...flags, NO_NETWORK, 'true'], { stdio: 'ignore' }).status === 0;
  return isAllowed;
}

const readIfThere = (file: string) => (existsSync(file) ? readFileSync(file, 'utf8') : '');

/** A socket that has a path can be reached from any network namespace, so each is covered up. */
const socketFiles = () => [...new Set(readIfThere('/proc/net/unix').match(/(?<= )\/.*$/gm))];

const inMountTable = (path: string) =>
  path.replace(/[ \t\n\\]/g, (character) => `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`);

function mountTable({ root, readOnly, envFiles, socketPath }: Workspace, cutsNetwork: boolean): string {
  const line = (from: string, to: string, options: string) =>
    `${inMountTable(from)} ${inMountTable(to)} none ${options}\n`;
  const covered = [...envFiles, ...(cutsNetwork ? socketFiles() : [])].filter((path) => path !== socketPath);
  return [
    // The temporary folder may be inside the project.
    line(root, root, 'bind'),
    ...readOnly.map((path) => line(path, path, 'rbind,ro')),
    ...covered.map((path) => line(devNull, path, 'bind')),
  ].join('');
}

/** A program and its arguments that run a shell command in isolation, and then save the kernel's counters. */
export function isolated(command: string, workspace: Workspace, cutsNetwork: boolean): [string, ...string[]] {
  const { mountsFile, countersFile, unprotectedFile, readOnly } = workspace;
  writeFileSync(mountsFile, mountTable(workspace, cutsNetwork));
  const script = [
    `mount -n -a -T ${shellWord(mountsFile)} 2>/dev/null`,
    ...readOnly.map((path) => `[ -w ${shellWord(path)} ] && : > ${shellWord(unprotectedFile)}`),
    '/bin/sh -c "$0"',
    'code=$?',
    ...(cutsNetwork ? [`cat /proc/net/snmp /proc/net/snmp6 > ${shellWord(countersFile)} 2>&1`] : []),
    'exit $code',
  ];
  return [...UNSHARE, ...(cutsNetwork ? [NO_NETWORK] : []), '/bin/sh', '-c', script.join('; '), command];
}

/** Whether an isolated command tried to reach any address past the gateway, in whatever language. */
export function triedToConnect({ countersFile }: Workspace): boolean {
  const counters = readIfThere(countersFile);
  const [names = [], counts = []] = counters.split('\n', 2).map((line) => line.split(' '));
  return Number(counts[names.indexOf('OutNoRoutes')]) > 0 || /^Ip6OutNoRoutes\s+[1-9]/m.test(counters);
}

let hasWarned = false;

/** What the kernel did not hold back in a run. It is said once, since it is the same for every Actor. */
export function gapInIsolation({ unprotectedFile }: Workspace, cutsNetwork: boolean): string | undefined {
  if (hasWarned || (canIsolate() && !existsSync(unprotectedFile))) return undefined;
  hasWarned = true;
  const network = cutsNetwork
    ? canIsolate()
      ? ', and reach local sockets'
      : ', and reach the network and local sockets'
    : '';
  const datagrams = cutsNetwork && !canIsolate() ? ' DNS queries and UDP are not cut off at all.' : '';
  return (
    `This machine cannot ${canIsolate() ? 'mount a folder read-only' : 'isolate a process (`unshare -rmn`)'}, so only ` +
    "Node's and Python's own functions are held back. A native module, or a program that an Actor starts, can " +
    `change the project's linked files and read its env files${network}.${datagrams}`
  );
}
