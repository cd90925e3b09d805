import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { bindTree, killTree, OWN_GROUP } from '../../system/process-tree.js';
import { isolated } from '../network/isolation.js';
import type { Variables } from './environment.js';
import { excessOutput } from './results.js';
import type { Workspace } from './workspace.js';

const WATCH_EVERY_MS = 200;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

interface Start {
  command: string;
  isIsolated?: boolean;
  env: Variables;
  workspace: Workspace;
  timeoutSecs: number;
  signal?: AbortSignal;
}

export interface Exit {
  status: 'SUCCEEDED' | 'FAILED' | 'TIMED-OUT' | 'ABORTED';
  exitCode?: number;
  /** The cap on output that it went past. */
  excess?: string;
}

/** Runs a command until it ends or must be ended. Nothing that it started is left running. */
export async function runToEnd({ command, isIsolated, env, workspace, timeoutSecs, signal }: Start): Promise<Exit> {
  if (signal?.aborted) return { status: 'ABORTED' };
  // One file for both streams keeps their order, and no stray process can hold a pipe open.
  const log = openSync(workspace.logFile, 'a');
  const options = { ...OWN_GROUP, cwd: workspace.cwd, env, stdio: ['ignore' as const, log, log] };
  const [program, ...args] = isIsolated ? isolated(command, workspace.countersFile) : [];
  const child = program ? spawn(program, args, options) : spawn(command, { ...options, shell: true });
  closeSync(log);
  bindTree(child);

  let stopped: Exit['status'] | undefined;
  function stop(status: Exit['status']): void {
    stopped ??= status;
    killTree(child);
  }
  const abort = () => stop('ABORTED');
  const findExcess = excessOutput(workspace);
  const watch = setInterval(() => findExcess() && abort(), WATCH_EVERY_MS);
  const deadline = setTimeout(stop, Math.min(timeoutSecs * 1000, LONGEST_TIMER_MS), 'TIMED-OUT');
  signal?.addEventListener('abort', abort);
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
