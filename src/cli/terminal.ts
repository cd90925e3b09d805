import { once } from 'node:events';
import type { FormatOptions } from '../report/format.js';
import { printable } from '../text/escape.js';
import { cell } from '../text/layout.js';

const PROGRESS = { afterMs: 1000, everyMsOnTerminal: 100, everyMsInLog: 5000 };

export function terminalOptions(): Required<Pick<FormatOptions, 'color' | 'width'>> {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const { isTTY, columns } = process.stdout;
  const isForced = FORCE_COLOR !== undefined && FORCE_COLOR !== '0';
  return {
    color: !NO_COLOR && (isForced || (Boolean(isTTY) && TERM !== 'dumb')),
    width: Math.max(60, Math.min(120, columns || 80)),
  };
}

let isProgressShown = false;

function clearProgress(): void {
  if (isProgressShown) process.stderr.write('\r\x1b[K');
  isProgressShown = false;
}

/** Results go to stdout. Once its reader has gone they are dropped, and the command still finishes its work. */
export async function print(text: string): Promise<void> {
  if (text === '' || !process.stdout.writable) return;
  clearProgress();
  if (!process.stdout.write(text)) await once(process.stdout, 'drain').catch(() => {});
}

/** A line on stderr. */
export function log(line: string): void {
  clearProgress();
  process.stderr.write(`${printable(line)}\n`);
}

/** Reports progress on stderr, once the work has taken a second. */
export function progress(label: string): (done: number, total: number) => void {
  let dueAt = performance.now() + PROGRESS.afterMs;
  return (done, total) => {
    if (done >= total) return clearProgress();
    if (performance.now() < dueAt) return;
    const line = `${label}: ${done} of ${total}`;
    const { isTTY, columns } = process.stderr;
    dueAt = performance.now() + (isTTY ? PROGRESS.everyMsOnTerminal : PROGRESS.everyMsInLog);
    process.stderr.write(isTTY ? `\r${cell(line, (columns || 80) - 1)}` : `${line}\n`);
    isProgressShown = Boolean(isTTY);
  };
}

export const isInteractive = (): boolean => Boolean(process.stdin.isTTY && process.stderr.isTTY);

/** Asks on the terminal. The end of input, or Ctrl-C, is no answer. */
export async function ask(question: string): Promise<string | undefined> {
  const { createInterface } = await import('node:readline/promises');
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = once(terminal, 'close').then(() => undefined);
  const answer = await Promise.race([terminal.question(printable(question)).catch(() => undefined), closed]);
  terminal.close();
  return answer?.trim().toLowerCase();
}

export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Fires on the first Ctrl-C or termination, so that a command can clean up. A second one ends the process. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of STOP_SIGNALS) {
    process.on(name, () => (controller.signal.aborted ? process.exit(2) : controller.abort()));
  }
  return controller.signal;
}
