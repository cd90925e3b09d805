import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import type { FinalStatus } from '../../apify/run-status.js';
import { bindTree, killTree, OWN_GROUP } from '../../system/process-tree.js';
import type { Variables } from './environment.js';
import { canIsolate, isolated } from './isolation.js';
import { watchProcess } from './janitor.js';
import { excessOutput } from './results.js';
import type { Workspace } from './workspace.js';

const WATCH_EVERY_MS = 200;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

interface Start {
  command: string;
  cutsNetwork: boolean;
  env: Variables;
  workspace: Workspace;
  timeoutSecs: number;
  signal?: AbortSignal;
  /** Fires when the run has been followed far enough. */
  stopSignal: AbortSignal;
}

export interface Exit {
  status: FinalStatus | 'STOPPED';
  exitCode?: number;
  /** The cap on output that it went past. */
  excess?: string;
}

/** Runs a command until it ends or must be ended. Nothing that it started is left running. */
export async function runToEnd(start: Start): Promise<Exit> {
  const { command, cutsNetwork, env, workspace, timeoutSecs, signal, stopSignal } = start;
  if (signal?.aborted) return { status: 'ABORTED' };
  // One file for both streams keeps their order, and no stray process can hold a pipe open.
  const log = openSync(workspace.logFile, 'a');
  const options = { ...OWN_GROUP, cwd: workspace.cwd, env, stdio: ['ignore' as const, log, log] };
  const [program, ...args] = canIsolate() ? isolated(command, workspace, cutsNetwork) : [];
  const child = program ? spawn(program, args, options) : spawn(command, { ...options, shell: true });
  closeSync(log);
  bindTree(child);
  if (child.pid !== undefined) child.once('exit', watchProcess(child.pid));

  let stopped: Exit['status'] | undefined;
  function stop(status: Exit['status']): void {
    if (child.exitCode !== null || child.signalCode !== null) return;
    stopped ??= status;
    killTree(child);
  }
  const abort = () => stop('ABORTED');
  const findExcess = excessOutput(workspace);
  const watch = setInterval(() => findExcess() && abort(), WATCH_EVERY_MS);
  const deadline = setTimeout(stop, Math.min(timeoutSecs * 1000, LONGEST_TIMER_MS), 'TIMED-OUT');
  signal?.addEventListener('abort', abort);
  stopSignal.addEventListener('abort', () => stop('STOPPED'));
  try {
    const [exitCode] = (await once(child, 'exit')) as [number | null];
    const excess = findExcess();
    const status = excess ? 'ABORTED' : (stopped ?? (exitCode === 0 ? 'SUCCEEDED' : 'FAILED'));
    return { status, exitCode: exitCode ?? undefined, excess };
  } finally {
    clearInterval(watch);
    clearTimeout(deadline);
    signal?.removeEventListener('abort', abort);
  }
}
