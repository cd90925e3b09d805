import { spawnSync } from 'node:child_process';

const UNSHARE = ['unshare', '--map-root-user', '--net'] as const;

let isAllowed: boolean | undefined;

/** The command that runs another with no network at all, if this machine has one: Linux, unless its host forbids it. */
export function isolator(): readonly string[] | undefined {
  const [program, ...flags] = UNSHARE;
  isAllowed ??= spawnSync(program, [...flags, 'true'], { stdio: 'ignore' }).status === 0;
  return isAllowed ? UNSHARE : undefined;
}
