import { readFileSync } from 'node:fs';

/** The id in a file, if that process is running and is not this one. */
export function livingProcessIn(file: string): number | undefined {
  try {
    const pid = Number(readFileSync(file, 'utf8'));
    return pid > 0 && pid !== process.pid && process.kill(pid, 0) ? pid : undefined;
  } catch {
    return undefined;
  }
}
