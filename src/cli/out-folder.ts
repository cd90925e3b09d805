import { closeSync, existsSync, openSync, readSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { FILES, type WriterName } from '../report/index.js';
import { causeOf, UserError } from '../system/errors.js';
import { AtomicFile } from '../system/write-file.js';
import { log, STOP_SIGNALS } from './terminal.js';

const START_BYTES = 1024;

function startOf(file: string): string {
  const bytes = Buffer.alloc(START_BYTES);
  try {
    const descriptor = openSync(file, 'r');
    const length = readSync(descriptor, bytes);
    closeSync(descriptor);
    return new TextDecoder().decode(bytes.subarray(0, length));
  } catch (error) {
    throw new UserError(`${file}: cannot read the file: ${causeOf(error)}`);
  }
}

function refuseToReplace(file: string, start: RegExp, baseline: string | undefined): void {
  if (!existsSync(file)) return;
  const [stats, baselineStats] = [statSync(file), baseline === undefined ? undefined : statSync(baseline)];
  if (stats.dev === baselineStats?.dev && stats.ino === baselineStats.ino)
    throw new UserError(
      `${file} is the baseline, and --out would replace it, so that the next run would know every finding. Choose another folder, or keep the baseline elsewhere.`,
    );
  if (!stats.isFile() || (stats.size > 0 && !start.test(startOf(file))))
    throw new UserError(`${file} was not written by firstcall, so --out leaves it alone. Choose another folder.`);
}

/** Runs `tidy` before a signal ends the process. A command that listens for the signal itself ends in its own time. */
function beforeStopping(tidy: () => void): () => void {
  const stopListening = () => {
    for (const signal of STOP_SIGNALS) process.off(signal, listener);
  };
  function listener(signal: NodeJS.Signals): void {
    if (process.listenerCount(signal) > 1) return;
    tidy();
    stopListening();
    process.kill(process.pid, signal);
  }
  for (const signal of STOP_SIGNALS) process.on(signal, listener);
  return stopListening;
}

export interface OutFolder {
  files: { writer: WriterName; write(text: string): void }[];
  /** Puts the files in place. Until then, the earlier ones stay. */
  commit(): Promise<void>;
}

/** The files of `--out`. It replaces only what firstcall wrote, and never the baseline. */
export function openOutFolder(folder: string, baseline: string | undefined): OutFolder {
  for (const [name, { start }] of Object.entries(FILES)) refuseToReplace(join(folder, name), start, baseline);
  const opened: AtomicFile[] = [];
  const stopListening = beforeStopping(() => {
    for (const file of opened) file.discard();
  });
  return {
    files: Object.entries(FILES).map(([name, { writer }]) => {
      const file = new AtomicFile(join(folder, name));
      opened.push(file);
      return { writer, write: (text) => file.write(text) };
    }),
    async commit() {
      // A signal that came during the last stretch of work is heard now, before anything is replaced.
      await setImmediate();
      for (const file of opened) file.commit();
      stopListening();
      log(`Wrote ${Object.keys(FILES).join(', ')} to ${folder}`);
    },
  };
}
