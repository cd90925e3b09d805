import { availableParallelism } from 'node:os';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import pLimit from 'p-limit';
import type { Actor } from '../apify/actor.js';
import { modelOf } from '../apify/model.js';
import { isFinal } from '../apify/run-status.js';
import { rowSchemaOf } from '../core/row-schema.js';
import type { CodeRunner } from '../core/run.js';
import type { Target } from '../core/target.js';
import { doubtInWords } from '../doubts/index.js';
import { observeRun } from '../engine/observe-run.js';
import { FileError } from '../json/document.js';
import type { Schema } from '../json/schema.js';
import { redactor } from '../secrets/redact.js';
import { secretsInInput } from '../secrets/schema.js';
import { Undetermined, UserError } from '../system/errors.js';
import { plural } from '../text/words.js';
import { startLoopbackApi } from './loopback-api.js';
import type { RunActor } from './loopback-runs.js';
import { connectRealServer, SERVER_TOKEN } from './real-server.js';
import { doubtForCaller, openRunner, type RunnerOptions } from './runner/index.js';

export interface ServeOptions extends RunnerOptions {
  concurrency?: number;
  /** Is told of each Actor that is left out, and of each run. */
  log(line: string): void;
}

export interface ServedActor {
  actor: Actor;
  runner: CodeRunner;
  rowSchema?: Schema;
}

async function prepare(target: Target, options: RunnerOptions): Promise<ServedActor> {
  if (target.kind === 'tool') throw new Undetermined({ code: 'no-actor-to-serve' });
  if (target.kind === 'unreadable') throw new Undetermined(target.doubt ?? { code: 'unfit-to-serve' });
  const { defects, unlisted } = modelOf(target.actor);
  // One such schema can crash the whole server.
  if (defects.length > 0 || unlisted) throw new Undetermined({ code: 'unfit-to-serve' });
  return { actor: target.actor, runner: await openRunner(target, options), rowSchema: rowSchemaOf(target) };
}

/** The targets that can be served, by name. Throws a UserError if there is none. */
export async function servableAmong(
  targets: Iterable<Target>,
  options: ServeOptions,
): Promise<Map<string, ServedActor>> {
  const served = new Map<string, ServedActor>();
  for (const target of targets) {
    try {
      if (served.has(target.name)) throw new Undetermined({ code: 'name-already-served' });
      served.set(target.name, await prepare(target, { ...options, onNotice: options.log }));
    } catch (error) {
      if (!(error instanceof Undetermined || error instanceof FileError)) throw error;
      options.log(`${target.name} is left out: ${error.message}`);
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
  const run: RunActor = async ({ name, schema }, input, signal) => {
    const { runner, rowSchema } = served.get(name) as ServedActor;
    const facts = await limit(() => runner.run(input, { signal }));
    const { exitCode, rows, charges = [] } = facts;
    const secrets = [...(runner.secrets ?? []), ...secretsInInput(input, schema)];
    const redact = redactor(secrets);
    const { message, hiddenFailure, outputFault } = observeRun(facts, { rowSchema });
    // What an Actor says after it was cut off would be taken for a real answer.
    const doubt = doubtForCaller(facts);
    const reason = doubt && doubtInWords(doubt);
    const status = doubt || !isFinal(facts.status) ? 'FAILED' : facts.status;
    const mismatch = outputFault && `the platform would refuse its rows: ${outputFault}`;
    const remarks = [reason ?? message ?? hiddenFailure, mismatch].filter(Boolean);
    log(redact([`${name}: ${status}, ${plural(rows.length, 'row')}`, ...remarks].join('; ')));
    return {
      status,
      exitCode,
      statusMessage: redact(reason ? `firstcall could not run the Actor: ${reason}` : facts.statusMessage),
      rows: doubt ? [] : redactor(secrets, { onlyCertain: true })([...rows]),
      chargedEventCounts: Object.fromEntries(charges.map(({ event, count }) => [event, count])),
    };
  };

  // The real server quotes an Actor's schema, with any key in it, in its listing and in its refusals.
  const hide = redactor(
    Array.from(served.values(), ({ runner }) => runner.secrets),
    { onlyCertain: true },
  );
  const send = transport.send.bind(transport);
  transport.send = (message, options) => send(hide(message), options);

  const api = await startLoopbackApi(
    Array.from(served.values(), ({ actor }) => actor),
    { run, token: SERVER_TOKEN },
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
