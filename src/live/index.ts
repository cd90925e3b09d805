import { collectReport, examineTarget } from '../check.js';
import { isRefused } from '../core/calls.js';
import type { Observation } from '../core/observation.js';
import type { Report, TargetReport } from '../core/report.js';
import type { Examination } from '../core/rule.js';
import type { Target } from '../core/target.js';
import { judge } from '../engine/judge.js';
import { markUnclearCalls } from '../engine/unclear-calls.js';
import { configuredSecrets } from '../secrets/fields.js';
import { redactor } from '../secrets/redact.js';
import { undeterminedTarget } from '../sources/discover.js';
import { UserError } from '../system/errors.js';
import { clip } from '../text/words.js';
import { type ServerAddress, secretsOf, type UrlAddress } from './connection/address.js';
import { fitForReport } from './observe-reply.js';
import type { LiveOptions, Replay, Sighting } from './replay.js';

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
  const replay = await planFor(server, options).catch((error) => {
    // A server's own words are in these, and may repeat what it was sent.
    const secrets = [process.env.APIFY_TOKEN, 'apify' in server ? [] : secretsOf(server)];
    throw error instanceof UserError ? new UserError(redactor(secrets)(error.message)) : error;
  });
  for (const { calls } of replay.steps) for (const call of calls) call.planned = true;
  return replay;
}

/** Takes the plan's steps in order. Gives the reason if it stopped before the end. */
export async function sendPlan(
  { steps, secrets }: Replay,
  signal?: AbortSignal,
  onProgress?: (done: number, total: number) => void,
): Promise<string | undefined> {
  for (const [at, { examination, calls, take }] of steps.entries()) {
    if (signal?.aborted) break;
    const { observed, halt } = await take().catch((error): Sighting => {
      if (error instanceof UserError) return { halt: error.message };
      throw error;
    });
    const shown = observed && fitForReport(observed, [secrets, configuredSecrets(examination)]);
    for (const call of calls) call.observed = shown;
    onProgress?.(halt === undefined ? at + 1 : steps.length, steps.length);
    if (halt !== undefined && !signal?.aborted) return halt.replace(/\.$/, '');
  }
  return signal?.aborted ? 'firstcall was interrupted' : undefined;
}

const hasEnding = ({ outcome }: Observation) => !['transport-failed', 'timed-out', 'still-running'].includes(outcome);

/** A call with no ending, or a control that fails for reasons of its own, must not count as a pass. */
function doubtAbout({ calls, isMadeUp }: Examination): string | undefined {
  for (const { id, observed } of calls.values()) {
    if (observed && !hasEnding(observed))
      return `the call "${id}" had no ending: ${observed.message ?? 'it is still running'}`;
  }
  const control = [calls.get('typical'), calls.get('minimal')].find((call) => call?.observed);
  // A refusal that was predicted has its finding already.
  if (!control?.observed || isRefused(control)) return undefined;
  const { outcome, message = 'it gave no reason' } = control.observed;
  if (!isMadeUp(control) || (outcome !== 'failed' && outcome !== 'refused')) return control.undetermined;
  return `it did not take a made-up value (${clip(message, 120)}); give a real one under "samples" in the config`;
}

export function* judgeReplay({ examinations, secrets, cutShort }: Replay, halt?: string): Iterable<TargetReport> {
  const gaps = [
    ...(cutShort ? [undeterminedTarget('(the rest of the listing)', cutShort)] : []),
    ...(halt ? [undeterminedTarget('(the rest of the plan)', halt)] : []),
  ];
  const redact = redactor(secrets);
  for (const examination of [...examinations, ...gaps.map((gap) => examineTarget(gap))]) {
    markUnclearCalls(examination);
    examination.undetermined ??= doubtAbout(examination);
    const report = judge(examination, secrets);
    // The listing is the server's own text too.
    const { name, tool, fields, hosts } = report;
    yield secrets.length > 0 ? { ...report, ...redact({ name, tool, fields, hosts }) } : report;
  }
}

/** Lists a running server and checks its tools. Only with `call` does it send them anything. */
export async function live(server: LiveServer, options: LiveOptions = {}): Promise<Report> {
  const replay = await planReplay(server, options);
  try {
    const halt = options.call && (await sendPlan(replay, options.signal));
    return await collectReport(judgeReplay(replay, halt));
  } finally {
    await replay.close();
  }
}
