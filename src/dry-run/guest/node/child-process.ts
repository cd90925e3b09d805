import type { Fn, Options } from '../host.js';
import { record } from '../network.js';
import { trace } from '../trace.js';
import { markAsUnknown, noteGuess, unknown } from '../unknown.js';

/** A program that is started once the input is read is asked for work, as a service is. What it would do is not known. */
const starter = (name: string): Fn =>
  markAsUnknown((...args: unknown[]) => {
    const command = args
      .slice(0, 2)
      .flat()
      .filter((part) => typeof part === 'string');
    if (trace.hasReadInput) record('CALL', `child_process:${name}`, command.join(' '));
    noteGuess('child_process', trace.hasReadInput ? 'input' : 'value');
    return (unknown('child_process') as Fn)();
  });

export const childProcess = (): Options =>
  Object.fromEntries(
    ['exec', 'execFile', 'spawn', 'fork', 'execSync', 'execFileSync', 'spawnSync'].map((name) => [name, starter(name)]),
  );
