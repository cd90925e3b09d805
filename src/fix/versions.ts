import { examineTarget } from '../check.js';
import { isAccepted } from '../core/calls.js';
import type { CodeRunner, RunFacts } from '../core/run.js';
import type { Config } from '../core/settings.js';
import type { ActorTarget, Target } from '../core/target.js';
import { dryRunExecutor } from '../dry-run/executor.js';
import { prepareDryRun } from '../dry-run/index.js';
import { conclude } from '../engine/conclude.js';
import { openAndExecute } from '../engine/execute.js';
import type { Executor, Sender } from '../engine/executor.js';
import { predictCall } from '../engine/plan.js';
import { sortedEntries } from '../json/values.js';
import type { Checked } from './repair.js';

const TRIAL = { name: 'fix' };

/** A runner that runs each input once, and that stays open when a sender closes it. */
function remembering(runner: CodeRunner): CodeRunner {
  const runs = new Map<string, Promise<RunFacts>>();
  return {
    sources: runner.sources,
    upstreams: runner.upstreams,
    run(input, options) {
      const key = JSON.stringify([options?.upstream, sortedEntries(input)]);
      return runs.getOrInsertComputed(key, () => runner.run(input, options));
    },
    close: async () => undefined,
  };
}

/** Checks the versions of one Actor's schema. Its code is the same in all of them, so it is bundled only once. */
export class Versions {
  readonly executor: Executor;
  private runner?: Promise<CodeRunner>;
  private shared?: Promise<CodeRunner>;

  constructor(
    readonly target: Target,
    private readonly config: Config | undefined,
    code: boolean | undefined,
  ) {
    this.executor = dryRunExecutor(code, (actor: ActorTarget) => {
      this.runner ??= prepareDryRun(actor);
      this.shared ??= this.runner.then(remembering);
      return this.shared;
    });
  }

  async check(target = this.target): Promise<Checked> {
    const examination = await openAndExecute(examineTarget(target, { config: this.config }), this.executor);
    const report = conclude(examination);
    const isCodeSeen = report.code?.checked === true;
    let sender: Promise<Sender> | undefined;
    return {
      examination,
      report,
      isCodeSeen,
      send: async (args, withoutDefault) => {
        const call = predictCall(TRIAL, { arguments: args, withoutDefault }, examination.model);
        if (!isCodeSeen || !isAccepted(call)) return call;
        sender ??= this.executor.open(examination);
        return { ...call, observed: await (await sender)?.send(call) };
      },
    };
  }

  async close(): Promise<void> {
    const runner = await this.runner?.catch(() => undefined);
    await runner?.close(false);
  }
}
