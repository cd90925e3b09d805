import type { Probe } from '../core/probe.js';
import type { Call } from '../core/report.js';
import type { Examination } from '../core/rule.js';
import type { Config } from '../core/settings.js';
import type { Doubt } from '../doubts/index.js';
import { forecast } from '../engine/execute.js';
import type { Sender } from '../engine/executor.js';
import type { Noise } from './connection/wire.js';
import type { CallResult, Tally } from './tally.js';

export const DEFAULTS = {
  /** For Apify's hosted server. Any other server's limit grows with its tools. */
  maxCalls: 50,
  callsPerTool: 60,
  /** For the calls that no plan foresees: other values for one that fails, and repeats. */
  spareCallsPerTool: 30,
  timeoutSecs: 30,
  runTimeoutSecs: 300,
};

export interface LiveOptions {
  /** Without it nothing is sent but the request for the listing. */
  call?: 'rejected' | 'all';
  /** Tools that may be called although they do not declare themselves read-only. `*` matches none that is marked destructive. */
  tools?: readonly string[];
  maxCalls?: number;
  /** The budget for runs on the Apify platform. */
  maxUsd?: number;
  /** For one answer, and for one run. */
  timeoutSecs?: number;
  config?: Config;
  probes?: readonly Probe[];
  signal?: AbortSignal;
}

/** How one tool's calls are sent. */
export interface Route extends Omit<Sender, 'send' | 'depth'> {
  examination: Examination;
  /** The way in, where it is not a plain tools/call. */
  via?(call: Call, at: number): string | undefined;
  send(call: Call): Promise<CallResult>;
}

/** A route, with the calls that it is to make if they all work. */
export interface Turn extends Route {
  expected: Call[];
}

/** A server that has been listed, with the plan for it. Nothing has been called yet. */
export interface Replay {
  /** The server, in words. */
  about: string;
  examinations: Examination[];
  turns: Turn[];
  maxCalls: number;
  /** What the plan leaves out, and what it risks. */
  remarks: string[];
  secrets: readonly string[];
  /** Why there may be more tools than were listed. */
  cutShort?: string;
  /** Goes before the names of its targets, where a report holds several servers. */
  scope?: string;
  /** What `--save` writes. */
  listing?: object;
  /** Why the plan is empty, where the user can change that. */
  whyNoCalls?: Doubt;
  /** Sends the turns in an order of its own, and gives the examination of each. */
  sendTurns?(tally: Tally): Promise<Examination[]>;
  noise?(): Noise | undefined;
  /** Gives anything more that the user should know. */
  close(): Promise<string | undefined>;
}

export const senderFor = (route: Route, send: Sender['send'] = async () => undefined): Sender => ({
  ...route,
  depth: 'live',
  isSerial: true,
  send,
});

/** The first of each queue, then the second of each, and so on, so that a limit falls evenly on all targets. */
export function inTurns<Item>(queues: readonly (readonly Item[])[]): Item[] {
  return queues
    .flatMap((queue) => queue.map((item, turn) => ({ item, turn })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ item }) => item);
}

export const withExpectedCalls = (routes: readonly Route[]): Promise<Turn[]> =>
  Promise.all(
    routes.map(async (route) => ({ ...route, expected: (await forecast(route.examination, senderFor(route)))[0] })),
  );

export const callCount = (turns: readonly Turn[]): number =>
  turns.reduce((sum, { expected }) => sum + expected.length, 0);

/** The turns with only the calls that `--max-calls` allows. */
export function withinMaxCalls(turns: readonly Turn[], most: number, remarks: string[]): Turn[] {
  const calls = inTurns(turns.map(({ expected }) => expected));
  if (calls.length > most) remarks.push(`--max-calls leaves out ${calls.length - most} more.`);
  const allowed = new Set(calls.slice(0, most));
  return turns.map((turn) => ({ ...turn, expected: turn.expected.filter((call) => allowed.has(call)) }));
}

export const limitsOf = ({ timeoutSecs = DEFAULTS.timeoutSecs, signal }: LiveOptions) => ({
  timeoutMs: Math.min(timeoutSecs * 1000, 2 ** 31 - 1),
  signal,
});
