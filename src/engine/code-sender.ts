import type { Depth } from '../core/probe.js';
import type { Examination } from '../core/rule.js';
import type { CodeRunner, RunFacts } from '../core/run.js';
import type { ActorTarget } from '../core/target.js';
import type { Schema } from '../json/schema.js';
import { Undetermined } from '../system/errors.js';
import type { Sender } from './executor.js';
import { observeRun } from './observe-run.js';
import { inputOf, sameCallKey } from './select-calls.js';

export interface CodeSenderOptions {
  depth: Depth;
  maxCalls: number;
  /** Requests go to a real or recorded upstream, unless a call asks for a made-up one. */
  hasNetwork?: boolean;
  rowSchema?: Schema;
  signal?: AbortSignal;
  onNotice?(line: string): void;
  /** Waits for a free place, and then does the work. */
  queue?<T>(work: () => Promise<T>): Promise<T>;
}

/** The Actor whose code is to be run. Throws Undetermined if no call could get as far as that code. */
export function codeTarget({ target, tool, doubt }: Examination): ActorTarget {
  if (target.kind !== 'actor' || !tool) throw new Undetermined(doubt ?? { code: 'no-tool' });
  return target;
}

/** Makes an Actor's calls by running its code, in the dry run or as a process. */
export function codeSender(examination: Examination, runner: CodeRunner, options: CodeSenderOptions): Sender {
  const { depth, maxCalls, hasNetwork, rowSchema, signal, onNotice, queue = (work) => work() } = options;
  const fieldNames = examination.fields.map(({ name }) => name);
  // An empty answer lets the code go on, so that its later requests and its last words are seen too.
  const usual = !hasNetwork && runner.upstreams.includes('empty-object') ? 'empty-object' : undefined;
  const runs = new Map<string, Promise<RunFacts>>();
  return {
    depth,
    maxCalls,
    sources: runner.sources,
    get secrets() {
      return runner.secrets;
    },
    canSend: ({ upstream }) => upstream === undefined || runner.upstreams.includes(upstream),
    async send(call) {
      const upstream = call.upstream ?? usual;
      const key = sameCallKey(examination, { ...call, upstream });
      const input = inputOf(examination, call) ?? {};
      const run = runs.getOrInsertComputed(key, () =>
        queue(() => runner.run(input, { upstream, call: call.id, signal })),
      );
      const absentNames = fieldNames.filter((name) => !Object.hasOwn(input, name));
      return observeRun(await run, {
        rowSchema,
        fieldNames,
        absentNames,
        isUpstreamTested: call.upstream !== undefined,
      });
    },
    async close(worked) {
      const notice = await runner.close(worked && !signal?.aborted);
      if (notice) onNotice?.(`${examination.target.name}: ${notice}`);
    },
  };
}
