import { setMaxListeners } from 'node:events';
import type { Observation } from '../core/observation.js';
import type { Call } from '../core/report.js';
import type { Examination } from '../core/rule.js';
import { HANDFUL, handfulOf, type SameCalls } from '../engine/handful.js';
import { observeRun } from '../engine/observe-run.js';
import { markUnclearCalls } from '../engine/unclear-calls.js';
import { Undetermined } from '../system/errors.js';
import { displayPath } from '../system/paths.js';
import { plural } from '../text/words.js';
import { controlFault } from './control.js';
import { canCutOff } from './network/index.js';
import { rowSchemaOf } from './runner/declarations.js';
import { type LocalRun, prepareRunner, type RunnerOptions } from './runner/index.js';

export interface ProbeOptions extends RunnerOptions {
  /** The most runs for one Actor. */
  maxRuns?: number;
  signal?: AbortSignal;
  /** Is told what a report has no place for, such as where a recording went. */
  onNotice?(line: string): void;
}

/** Waits for a free place, and then does the work. */
export type Schedule = <T>(work: () => Promise<T>) => Promise<T>;

const isOutageCall = ({ probe }: Call) => probe === 'upstream-down';

/** Runs an Actor's handful of calls, and notes in each what came of it. Gives the secrets that the runs were given. */
export async function probeActor(
  examination: Examination,
  schedule: Schedule,
  options: ProbeOptions,
): Promise<string[]> {
  const { target, model, fields } = examination;
  const { maxRuns = HANDFUL, onNotice } = options;
  if (target.kind === 'tool') throw new Undetermined('it is no Actor; `firstcall live` calls the tools of a server');
  if (target.kind !== 'actor' || !model) return [];
  const runner = await prepareRunner(target, options);
  const { network, launch } = runner;
  const context = { rowSchema: rowSchemaOf(target), fieldNames: fields.map(({ name }) => name) };

  const canGoDown = network.mode !== 'off' && canCutOff(launch.unwatchable);
  const [control, ...others] = handfulOf(examination, (call) => canGoDown || !isOutageCall(call));
  if (!control) throw new Undetermined(examination.undetermined ?? 'no call gets as far as its code');
  const chosen = others.slice(0, maxRuns - 1);

  const abandon = new AbortController();
  const signal = AbortSignal.any([abandon.signal, ...(options.signal ? [options.signal] : [])]);
  setMaxListeners(0, signal);
  const secrets = new Set<string>();
  const start = ([call]: SameCalls) =>
    schedule(async () => {
      if (signal.aborted) return undefined;
      const { input = {} } = model.trace(call.arguments, call.route);
      const run = await runner.run(input, { signal, call: call.id, isUpstreamDown: isOutageCall(call) });
      for (const secret of run.secrets) secrets.add(secret);
      return run;
    });

  function note(calls: SameCalls, run: LocalRun, savesRecords: boolean): Observation {
    const observed = observeRun(run, { ...context, secrets: run.secrets });
    // Where the results are records in the key-value store, a count of rows says nothing.
    if (savesRecords && run.hasRecords && observed.outcome === 'empty')
      Object.assign(observed, { outcome: 'succeeded', rowCount: undefined });
    for (const call of calls) Object.assign(call, { observed, undetermined: run.obstacle });
    return observed;
  }

  // The others start beside the control, so that no processor waits for it. They count only if it works.
  const controlRun = start(control);
  const otherRuns = chosen.map(async (calls) => {
    const needsUpstream = isOutageCall(calls[0]) && !launch.unwatchable;
    return needsUpstream && !(await controlRun)?.reachedUpstream ? undefined : start(calls);
  });
  const settled = Promise.allSettled(otherRuns);
  try {
    const first = await controlRun;
    if (!first) return [];
    const savesRecords = first.rows.length === 0 && first.hasRecords;
    const fault = controlFault(examination, control[0], note(control, first, savesRecords), options);
    examination.undetermined = fault;
    for (const [at, calls] of fault ? [] : chosen.entries()) {
      const run = await otherRuns[at];
      // A run that tried no connection has met no outage.
      if (run && (run.wasCutOff || !isOutageCall(calls[0]))) note(calls, run, savesRecords);
    }
    markUnclearCalls(examination);
    if (signal.aborted) return [];
    if (network.save)
      onNotice?.(`${target.name}: ${fault ? 'nothing was recorded' : `recorded ${displayPath(network.save())}`}`);
    if (!fault && others.length > chosen.length)
      onNotice?.(`${target.name}: --max-runs left out ${plural(others.length - chosen.length, 'run')}`);
    return [...secrets];
  } finally {
    abandon.abort();
    await settled;
  }
}
