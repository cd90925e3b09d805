import { collectReport, examineTarget } from '../check.js';
import type { Report, TargetReport } from '../core/report.js';
import type { Examination } from '../core/rule.js';
import type { Target } from '../core/target.js';
import { conclude } from '../engine/conclude.js';
import { execute, forecast } from '../engine/execute.js';
import { redactor } from '../secrets/redact.js';
import { undeterminedTarget } from '../sources/undetermined.js';
import { UserError } from '../system/errors.js';
import { type ServerAddress, secretsOf, type UrlAddress } from './connection/address.js';
import { type CallResult, callCount, type LiveOptions, type Replay, senderFor } from './replay.js';

export type { LiveOptions };

/** Any MCP server, or Apify's in front of some Actors: the hosted one, or one on this machine. */
export type LiveServer =
  ServerAddress | ({ apify: 'hosted' | 'local'; targets: readonly Target[] } & Partial<UrlAddress>);

async function planFor(server: LiveServer, options: LiveOptions): Promise<Replay> {
  // Ignoring either would have the user rely on a limit that is not there.
  if ('apify' in server ? options.tools?.length : options.maxUsd !== undefined)
    throw new UserError(
      "--max-usd goes with --apify, and --tool with other servers. On Apify's, the targets name the tools.",
    );
  if (!('apify' in server)) return (await import('./any-server.js')).planForServer(server, options);
  const listing = server.targets.find(({ kind }) => kind === 'tool');
  if (listing)
    throw new UserError(`${listing.path ?? listing.name} is a saved listing, and Apify's server serves Actors.`);
  return server.apify === 'local'
    ? (await import('./apify/local.js')).planForLocalServer(server.targets, options)
    : (await import('./apify/hosted.js')).planForHostedServer(server.targets, server, options);
}

/** Connects, lists and plans. It calls nothing. */
export async function planReplay(server: LiveServer, options: LiveOptions): Promise<Replay> {
  return planFor(server, options).catch((error) => {
    // A server's own words are in these, and may repeat what it was sent.
    const secrets = [process.env.APIFY_TOKEN, 'apify' in server ? [] : secretsOf(server)];
    throw error instanceof UserError ? new UserError(redactor(secrets)(error.message)) : error;
  });
}

/** The examinations after their turns, and the reason if the plan was not followed to its end. */
export interface Sent {
  examinations: Examination[];
  /** For each turn, the ids of the calls that were really sent. */
  ids: string[][];
  halt?: string;
}

/** Gives each tool its turn, in order. A tool may make more calls than were expected, while `maxCalls` allows. */
export async function sendPlan(
  replay: Replay,
  signal?: AbortSignal,
  onProgress?: (done: number, total: number) => void,
): Promise<Sent> {
  const latest = new Map(replay.examinations.map((examination) => [examination, examination]));
  const ids: string[][] = [];
  let halt: string | undefined;
  for (const [at, turn] of replay.turns.entries()) {
    const [done, reserved] = [ids.flat().length, callCount(replay.turns.slice(at + 1))];
    const sent: string[] = [];
    const sender = senderFor(turn, async (call) => {
      if (signal?.aborted) halt = 'firstcall was interrupted';
      if (halt !== undefined) return undefined;
      const result = await turn.send(call).catch((error): CallResult => {
        if (error instanceof UserError) return { halt: error.message };
        throw error;
      });
      halt = signal?.aborted ? 'firstcall was interrupted' : result.halt?.replace(/\.$/, '');
      if (result.observed) sent.push(call.id);
      onProgress?.(done + sent.length, done + Math.max(sent.length, turn.expected.length) + reserved);
      return result.observed;
    });
    const maxCalls = Math.min(turn.maxCalls ?? Infinity, replay.maxCalls - done - reserved);
    latest.set(turn.examination, await execute(latest.get(turn.examination) as Examination, { ...sender, maxCalls }));
    ids.push(sent);
  }
  return { examinations: [...latest.values()], ids, halt };
}

/** The examinations with the calls that would be sent marked as planned. */
export async function withoutSending({ examinations, turns }: Replay): Promise<Examination[]> {
  const latest = new Map(examinations.map((examination) => [examination, examination]));
  for (const turn of turns) {
    const sender = { ...senderFor(turn), maxCalls: turn.expected.length };
    latest.set(turn.examination, (await forecast(latest.get(turn.examination) as Examination, sender))[1]);
  }
  return [...latest.values()];
}

/** What was asked for and not checked stands in the report as a target of its own, so that it cannot pass. */
export async function* concludeReplay(replay: Replay, sent?: Sent): AsyncIterable<TargetReport> {
  const { cutShort, secrets } = replay;
  const gaps = [
    cutShort && undeterminedTarget('(the rest of the listing)', cutShort),
    sent?.halt && undeterminedTarget('(the rest of the plan)', sent.halt),
    sent && !sent.halt && sent.ids.flat().length === 0 && undeterminedTarget('(the calls)', { code: 'nothing-sent' }),
  ].flatMap((gap) => (gap ? examineTarget(gap) : []));
  for (const examination of [...(sent?.examinations ?? (await withoutSending(replay))), ...gaps])
    yield conclude(examination, secrets);
}

/** Lists a running server and checks its tools. Only with `call` does it send them anything. */
export async function live(server: LiveServer, options: LiveOptions = {}): Promise<Report> {
  const replay = await planReplay(server, options);
  try {
    return await collectReport(concludeReplay(replay, options.call && (await sendPlan(replay, options.signal))));
  } finally {
    await replay.close();
  }
}
