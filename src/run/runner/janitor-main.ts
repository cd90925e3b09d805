// This runs as a process of its own. Its input closes when firstcall ends, however that happens, and it then cleans up.
import { rmSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { killProcessTree } from '../../system/process-tree.js';

/** What would be left behind if firstcall ended now. Each line of input replaces the one before. */
export interface Leftovers {
  pids: number[];
  folders: string[];
}

let leftovers: Leftovers = { pids: [], folders: [] };

createInterface({ input: process.stdin })
  .on('line', (line) => {
    leftovers = JSON.parse(line);
  })
  .on('close', () => {
    for (const pid of leftovers.pids) killProcessTree(pid);
    for (const folder of leftovers.folders) rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  });
