import { collectReport, examineTarget } from '../check.js';
import type { Report, TargetReport } from '../core/report.js';
import type { Examination } from '../core/rule.js';
import type { Target } from '../core/target.js';
import type { Doubt } from '../doubts/index.js';
import { conclude } from '../engine/conclude.js';
import { execute, forecast } from '../engine/execute.js';
import { undeterminedTarget } from '../sources/undetermined.js';
import { UserError } from '../system/errors.js';
import type { ServerAddress, UrlAddress } from './connection/address.js';
import { callCount, type LiveOptions, type Replay, senderFor } from './replay.js';
import type { ServersFile } from './servers.js';
import { Tally } from './tally.js';

export type { LiveOptions };

type ApifyServer = { apify: 'hosted' | 'local'; targets: readonly Target[] } & Partial<UrlAddress>;

/** Any MCP server, those of a config file, or Apify's in front of some Actors: the hosted one, or one on this machine. */
export type LiveServer = ServerAddress | ServersFile | ApifyServer;

async function planForApify(server: ApifyServer, options: LiveOptions): Promise<Replay> {
  const listing = server.targets.find(({ kind }) => kind === 'tool');
  if (listing)
    throw new UserError(`${listing.path ?? listing.name} is a saved listing, and Apify's server serves Actors.`);
  return server.apify === 'local'
    ? (await import('./apify/local.js')).planForLocalServer(server.targets, options)
    : (await import('./apify/hosted.js')).planForHostedServer(server.targets, server, options);
}

/** Connects, lists and plans, for each server. It calls nothing. */
export async function planReplays(server: LiveServer, options: LiveOptions): Promise<Replay[]> {
  // Ignoring either would have the user rely on a limit that is not there.
  if ('apify' in server ? options.tools?.length : options.maxUsd !== undefined)
    throw new UserError(
      "--max-usd goes with --apify, and --tool with other servers. On Apify's, the targets name the tools.",
    );
  const { planForServers, withoutSecrets } = await import('./servers.js');
  if (!('apify' in server)) return planForServers(server, options);
  return [await planForApify(server, options).catch((error) => Promise.reject(withoutSecrets(error)))];
}

/** The examinations after their turns, and the reason if the plan was not followed to its end. */
export interface Sent {
  examinations: Examination[];
  count: number;
  halt?: Doubt;
}

/** Gives each tool its turn, in order. A tool may make more calls than were expected, while `maxCalls` allows. */
async function takeTurns({ turns }: Replay, tally: Tally): Promise<Examination[]> {
  const latest = new Map<Examination, Examination>();
  for (const [at, turn] of turns.entries()) {
    const sender = senderFor(turn, async (call) => (await tally.send(() => turn.send(call)))?.observed);
    const maxCalls = Math.min(turn.maxCalls ?? Infinity, tally.maxCalls - tally.count - callCount(turns.slice(at + 1)));
    latest.set(
      turn.examination,
      await execute(latest.get(turn.examination) ?? turn.examination, { ...sender, maxCalls }),
    );
  }
  return turns.map(({ examination }) => latest.get(examination) ?? examination);
}

export async function sendPlan(
  replay: Replay,
  signal?: AbortSignal,
  onProgress?: (done: number, total: number) => void,
): Promise<Sent> {
  const expected = callCount(replay.turns);
  const tally = new Tally(replay.maxCalls, signal, (count) => onProgress?.(count, Math.max(count + 1, expected)));
  const after = await (replay.sendTurns?.(tally) ?? takeTurns(replay, tally));
  onProgress?.(tally.count, tally.count);
  const latest = new Map(replay.turns.map(({ examination }, at) => [examination, after[at]]));
  const examinations = replay.examinations.map((examination) => latest.get(examination) ?? examination);
  return { examinations, count: tally.count, halt: tally.halt };
}

/** The examinations with the calls that would be sent marked as planned. */
async function withoutSending({ examinations, turns }: Replay): Promise<Examination[]> {
  const latest = new Map(examinations.map((examination) => [examination, examination]));
  for (const turn of turns) {
    const sender = { ...senderFor(turn), maxCalls: turn.expected.length };
    latest.set(turn.examination, (await forecast(latest.get(turn.examination) as Examination, sender))[1]);
  }
  return [...latest.values()];
}

function gapsIn({ cutShort, whyNoCalls, examinations, scope = '' }: Replay, sent?: Sent): Target[] {
  const isIdle = sent?.count === 0 && !sent.halt && examinations.some(({ target }) => target.kind !== 'unreadable');
  const gaps: [string, Doubt | undefined][] = [
    ['(the rest of the listing)', cutShort ? { code: 'listing-cut-short', data: { cause: cutShort } } : undefined],
    ['(the rest of the plan)', sent?.halt],
    ['(the calls)', isIdle ? (whyNoCalls ?? { code: 'nothing-sent' }) : undefined],
  ];
  return gaps.flatMap(([name, doubt]) =>
    doubt ? { ...undeterminedTarget(scope + name, doubt), isGap: true as const } : [],
  );
}

/** What was asked for and not checked stands in the report as a target of its own, so that it cannot pass. */
export async function* concludeReplays(replays: Replay[], sents?: Sent[]): AsyncIterable<TargetReport> {
  for (const [at, replay] of replays.entries()) {
    const sent = sents?.[at];
    const examinations = [...(sent?.examinations ?? (await withoutSending(replay)))];
    const [first] = examinations;
    // Noise is the whole server's, so only its first tool carries the finding.
    if (first?.server) examinations[0] = { ...first, server: { ...first.server, noise: replay.noise?.() } };
    const gaps = gapsIn(replay, sent).map((gap) => examineTarget(gap, { config: first?.config }));
    const { secrets } = replay;
    for (const examination of [...examinations, ...gaps]) yield conclude(examination, secrets);
  }
}

export const closeAll = (replays: Replay[]) => Promise.all(replays.map((replay) => replay.close()));

/** Lists a running server and checks its tools. Only with `call` does it send them anything. */
export async function live(server: LiveServer, options: LiveOptions = {}): Promise<Report> {
  const replays = await planReplays(server, options);
  const sents: Sent[] = [];
  try {
    for (const replay of options.call ? replays : []) sents.push(await sendPlan(replay, options.signal));
  } finally {
    await closeAll(replays);
  }
  return collectReport(concludeReplays(replays, sents));
}
