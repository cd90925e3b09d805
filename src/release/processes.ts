import { existsSync, readFileSync } from 'node:fs';

/** In a container with no init process, one that has ended stays in the process table for good. */
function isZombie(pid: number): boolean {
  const status = `/proc/${pid}/status`;
  return existsSync(status) && /^State:\s+Z/m.test(readFileSync(status, 'utf8'));
}

/** The id in a file, if that process is running and is not this one. */
export function livingProcessIn(file: string): number | undefined {
  try {
    const pid = Number(readFileSync(file, 'utf8'));
    return pid > 0 && pid !== process.pid && process.kill(pid, 0) && !isZombie(pid) ? pid : undefined;
  } catch {
    return undefined;
  }
}
