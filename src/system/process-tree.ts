import { type ChildProcess, spawnSync } from 'node:child_process';

const isWindows = process.platform === 'win32';

/** Spawn options that make a child the head of a process group, so that its tree can be ended as one. */
export const OWN_GROUP = { detached: !isWindows, windowsHide: true } as const;

/** All that descend from a process, including those that left its group, as browsers do. */
function descendantsOf(root: number): number[] {
  const table = spawnSync('ps', ['-A', '-o', 'pid=,ppid='], { encoding: 'utf8' }).stdout ?? '';
  const pairs = table.split('\n').map((line) => line.trim().split(/\s+/).map(Number));
  const tree = new Set([root]);
  for (const parent of tree) for (const [pid, ppid] of pairs) if (pid && ppid === parent) tree.add(pid);
  return [...tree].slice(1);
}

/** Ends the head of a process group and all that it started. After its exit, ends what it left in its group. */
export function killProcessTree(pid: number, isRunning = true): void {
  if (isWindows) {
    if (isRunning) spawnSync('taskkill', ['/pid', String(pid), '/t', '/f']);
    return;
  }
  for (const id of [-pid, ...(isRunning ? descendantsOf(pid) : [])]) {
    try {
      process.kill(id, 'SIGKILL');
    } catch {
      // It has ended already.
    }
  }
}

/** Ends a child that was spawned with `OWN_GROUP`, and all that it started. */
export function killTree({ pid, exitCode, signalCode }: ChildProcess): void {
  if (pid !== undefined) killProcessTree(pid, exitCode === null && signalCode === null);
}

const bound = new Set<ChildProcess>();
const killBound = () => bound.forEach(killTree);

/** Sees to it that a child's tree outlives neither the child nor this process. */
export function bindTree(child: ChildProcess): void {
  if (child.pid === undefined) return;
  if (bound.size === 0) process.once('exit', killBound);
  bound.add(child);
  child.once('exit', () => {
    killTree(child);
    bound.delete(child);
    if (bound.size === 0) process.off('exit', killBound);
  });
}
