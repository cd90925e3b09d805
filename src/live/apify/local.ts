import { isDeepStrictEqual } from 'node:util';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import type { Actor } from '../../apify/actor.js';
import { toolNameOf } from '../../apify/names.js';
import { examineTarget } from '../../check.js';
import { isRefused } from '../../core/calls.js';
import type { Call } from '../../core/report.js';
import type { Examination } from '../../core/rule.js';
import type { Target } from '../../core/target.js';
import type { Tool } from '../../json/schema.js';
import { type JsonObject, jsonIn } from '../../json/values.js';
import { startLoopbackApi } from '../../run/loopback-api.js';
import { route } from '../../run/loopback-http.js';
import { connectRealServer } from '../../run/real-server.js';
import { listOf } from '../../text/words.js';
import { Session } from '../connection/session.js';
import { callTool } from '../connection/tools.js';
import { transportWire } from '../connection/transport.js';
import type { OpenWire } from '../connection/wire.js';
import { orNoAnswer } from '../observe-reply.js';
import { type LiveOptions, limitsOf, type Replay, withExpectedCalls, withinMaxCalls } from '../replay.js';
import type { CallResult } from '../tally.js';
import { compareListing } from './listing-drift.js';
import { readApifyReply } from './reply.js';

/** Namesakes are served under a name of their own, so that one server holds them all. */
function withOwnNames(targets: readonly Target[]): Target[] {
  const taken = new Set<string>();
  return targets.map((target) => {
    if (target.kind !== 'actor') return target;
    let { name } = target.actor;
    for (let n = 2; taken.has(toolNameOf(name).toLowerCase()); n++) name = `${target.actor.name}-${n}`;
    taken.add(toolNameOf(name).toLowerCase());
    return { ...target, actor: { ...target.actor, name } };
  });
}

const realServerWire =
  (apiUrl: string, actors: readonly Actor[]): OpenWire =>
  async (listener) => {
    const [transport, theirs] = InMemoryTransport.createLinkedPair();
    const server = await connectRealServer(
      apiUrl,
      actors.map(({ name }) => name),
      theirs,
    );
    return { ...(await transportWire({ transport })(listener)), close: () => server.close() };
  };

/** The real Apify MCP server, in front of a loopback API whose runs do nothing. */
export async function planForLocalServer(targets: readonly Target[], options: LiveOptions): Promise<Replay> {
  const examinations = withOwnNames(targets).map((target) => examineTarget(target, options));
  // Apify would not have built the others, and one such schema can crash the whole server.
  const served = examinations.filter(({ model, schemaProblems }) => model && schemaProblems.length === 0);
  const actors = served.flatMap(({ model }) => model?.actor ?? []);

  let forwarded: unknown;
  const watchRuns = route('POST /v2/actors/:id/runs', ({ body }) => {
    forwarded = jsonIn(body.toString());
    return undefined;
  });
  // The server waits for the rows of a run that has none.
  const api = await startLoopbackApi(actors, {
    handlers: [watchRuns],
    run: () => ({ status: 'SUCCEEDED', rows: [{ standIn: true }] }),
  });
  let session: Session | undefined;
  async function close(): Promise<undefined> {
    await session?.close();
    await api.close();
  }

  async function send(connected: Session, { tool }: Examination, call: Call): Promise<CallResult> {
    forwarded = undefined;
    const { runId: _standIn, ...observed } = readApifyReply(
      await orNoAnswer(callTool(connected, tool as Tool, call.arguments)),
    );
    const expected = call.predicted?.forwarded;
    const differs = forwarded && expected && !isDeepStrictEqual(forwarded, jsonIn(JSON.stringify(expected)));
    return { observed: differs ? { ...observed, forwarded: forwarded as JsonObject } : observed };
  }

  try {
    const connected = await Session.open(realServerWire(api.url, actors), limitsOf(options), { isOlder: true });
    session = connected;
    const compared = await compareListing(connected, served);
    // The prefill goes straight to the platform, which here is only firstcall's own model of it.
    const isWanted = (call: Call) =>
      call.route === 'tool' && call.predicted !== undefined && (options.call !== 'rejected' || isRefused(call));
    const routes = compared.examinations
      .filter(({ tool }) => compared.listed.has(tool?.name))
      .map((examination) => ({
        examination,
        calls: [...examination.calls.values()].filter(isWanted),
        send: (call: Call) => send(connected, examination, call),
      }));
    const { maxCalls = Infinity } = options;

    const remarks = ["No Actor's code runs, and nothing leaves this machine."];
    const unserved = examinations.filter((one) => !served.includes(one)).map(({ target }) => target.name);
    if (unserved.length > 0) remarks.push(`Not served, since Apify would not build it: ${listOf(unserved)}.`);
    return {
      about: `Apify's MCP server on a loopback API, MCP ${connected.greeting.revision}`,
      examinations: examinations.map((one) => compared.examinations[served.indexOf(one)] ?? one),
      turns: withinMaxCalls(await withExpectedCalls(routes), maxCalls, remarks),
      maxCalls,
      remarks,
      secrets: [],
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}
