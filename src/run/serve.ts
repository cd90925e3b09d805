import { availableParallelism } from 'node:os';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import pLimit from 'p-limit';
import type { Actor } from '../apify/actor.js';
import { modelOf } from '../apify/model.js';
import type { Target } from '../core/target.js';
import { observeRun } from '../engine/observe-run.js';
import type { Schema } from '../json/schema.js';
import { redactor } from '../secrets/redact.js';
import { Undetermined, UserError } from '../system/errors.js';
import { plural } from '../text/words.js';
import { startLoopbackApi } from './loopback-api.js';
import type { RunActor } from './loopback-runs.js';
import { connectRealServer } from './real-server.js';
import { rowSchemaOf } from './runner/declarations.js';
import { prepareRunner, type Runner, type RunnerOptions } from './runner/index.js';
import { whyNotRunnable } from './runner/obstacle.js';

export interface ServeOptions extends RunnerOptions {
  concurrency?: number;
  /** Is told of each Actor that is left out, and of each run. */
  log(line: string): void;
}

export interface ServedActor {
  actor: Actor;
  runner: Runner;
  rowSchema?: Schema;
}

async function prepare(target: Target, options: RunnerOptions): Promise<ServedActor> {
  if (target.kind === 'tool') throw new Undetermined('it is no Actor');
  if (target.kind === 'unreadable')
    throw new Undetermined(target.undetermined ?? 'its files cannot be read; see `firstcall check`');
  const { defects, unlisted } = modelOf(target.actor);
  // One such schema can crash the whole server.
  if (defects.length > 0) throw new Undetermined('Apify would not build its input schema; see `firstcall check`');
  if (unlisted) throw new Undetermined(unlisted);
  return { actor: target.actor, runner: await prepareRunner(target, options), rowSchema: rowSchemaOf(target) };
}

/** The targets that can be served, by name. Throws a UserError if there is none. */
export async function servableAmong(
  targets: Iterable<Target>,
  options: ServeOptions,
): Promise<Map<string, ServedActor>> {
  const served = new Map<string, ServedActor>();
  for (const target of targets) {
    try {
      if (served.has(target.name)) throw new Undetermined('another Actor has that name');
      served.set(target.name, await prepare(target, options));
    } catch (error) {
      options.log(`${target.name} is left out: ${whyNotRunnable(error)}`);
    }
  }
  if (served.size === 0) throw new UserError('There is no Actor to serve.');
  return served;
}

/** Puts the real Apify MCP server on a transport, with local runs behind it. Closing it ends them. */
export async function serveActors(
  served: ReadonlyMap<string, ServedActor>,
  transport: Transport,
  { concurrency = availableParallelism(), log }: ServeOptions,
): Promise<{ close(): Promise<void> }> {
  const limit = pLimit(concurrency);
  const run: RunActor = async ({ name }, input, signal) => {
    const { runner, rowSchema } = served.get(name) as ServedActor;
    const ended = await limit(() => runner.run(input, { signal }));
    const { exitCode, rows, charges, obstacle, secrets } = ended;
    const { message, hiddenFailure, outputFault } = observeRun(ended, { rowSchema, secrets });
    // What an Actor says after it was cut off would be taken for a real answer.
    const status = obstacle ? 'FAILED' : ended.status;
    const mismatch = outputFault && `the platform would refuse its rows: ${outputFault}`;
    const remarks = [obstacle ?? message ?? hiddenFailure, mismatch].filter(Boolean);
    log([`${name}: ${status}, ${plural(rows.length, 'row')}`, ...remarks].join('; '));
    return {
      status,
      exitCode,
      statusMessage: obstacle
        ? `firstcall could not run the Actor: ${obstacle}`
        : redactor(secrets)(ended.statusMessage),
      rows: obstacle ? [] : rows,
      chargedEventCounts: Object.fromEntries(charges.map(({ event, count }) => [event, count])),
    };
  };

  const api = await startLoopbackApi(
    Array.from(served.values(), ({ actor }) => actor),
    { run },
  );
  try {
    const server = await connectRealServer(api.url, [...served.keys()], transport);
    return {
      async close() {
        await server.close();
        await api.close();
      },
    };
  } catch (error) {
    await api.close();
    throw error;
  }
}
