import type { Examination } from '../core/rule.js';
import type { Target } from '../core/target.js';
import { codeSender, codeTarget } from '../engine/code-sender.js';
import type { Executor, Sender } from '../engine/executor.js';
import { mayHoldCode } from '../sources/entry-files.js';
import { findStartCommand } from '../sources/start-command.js';
import { Undetermined } from '../system/errors.js';
import { threadCount } from '../system/pool.js';
import type { prepareDryRun } from './index.js';

/** Far above what real Actors get. It bounds the time that a schema with hundreds of fields can take. */
const MOST_CALLS = 80;

/** Made once, since an error's stack costs more than the rest of finding no code. */
const NO_CODE = new Undetermined({ code: 'no-code' });
const SKIPPED = new Undetermined({ code: 'code-skipped' });

/** The dry run's own code is loaded only for an Actor that may need it. */
const prepareLazily: typeof prepareDryRun = async (target) => {
  if (!mayHoldCode(target.folder ?? '', target.definition)) throw NO_CODE;
  return (await import('./index.js')).prepareDryRun(target);
};

async function open(examination: Examination, isWanted: boolean, prepare: typeof prepareDryRun): Promise<Sender> {
  if (!isWanted) throw SKIPPED;
  const runner = await prepare(codeTarget(examination));
  return codeSender(examination, runner, { depth: 'dry-run', maxCalls: MOST_CALLS });
}

/** Tries an Actor's code in the sandbox. Unless `isWanted`, it only records that the code was not checked. */
export const dryRunExecutor = (isWanted = true, prepare = prepareLazily): Executor => ({
  depth: 'dry-run',
  // Reports come out in order, so the threads need other Actors to work on while a slow one holds them back.
  atOnce: isWanted ? 12 * threadCount() : 1,
  open: (examination) =>
    examination.target.kind === 'actor' && examination.target.folder ? open(examination, isWanted, prepare) : undefined,
});

/** Only the main thread has the sandboxes, so the pool's threads leave such a target to it. */
export const needsSandbox = (target: Target, isWanted = true): boolean =>
  isWanted && target.kind === 'actor' && Boolean(target.folder && findStartCommand(target.folder, target.definition));

/** For a target that needs no sandbox. It does not look for code again. */
export const codelessExecutor = (isWanted?: boolean): Executor =>
  dryRunExecutor(isWanted, () => Promise.reject(NO_CODE));
