import type { Observation } from '../core/observation.js';
import type { Probe } from '../core/probe.js';
import type { Examination } from '../core/rule.js';
import type { Config } from '../core/settings.js';
import type { SameCalls } from '../engine/handful.js';

export const DEFAULTS = { maxCalls: 50, timeoutSecs: 30, runTimeoutSecs: 300 };

export interface LiveOptions {
  /** Without it nothing is sent but the request for the listing. */
  call?: 'rejected' | 'all';
  /** Tools that may be called although they do not declare themselves read-only. `*` stands for any text. */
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

/** What came of one step. `halt` says why no further step may be taken. */
export interface Sighting {
  observed?: Observation;
  halt?: string;
}

/** One request of the plan. */
export interface Step {
  examination: Examination;
  calls: SameCalls;
  /** The way in, where it is not a plain tools/call. */
  via?: string;
  take(): Promise<Sighting>;
}

/** A server that has been listed, with the plan for it. Nothing has been called yet. */
export interface Replay {
  /** The server, in words. */
  about: string;
  examinations: Examination[];
  steps: Step[];
  /** What the plan leaves out, and what it risks. */
  remarks: string[];
  secrets: readonly string[];
  /** Why there may be more tools than were listed. */
  cutShort?: string;
  /** Gives anything more that the user should know. */
  close(): Promise<string | undefined>;
}

/** The first of each queue, then the second of each, and so on, so that a limit falls evenly on all targets. */
export function inTurns<Item>(queues: readonly (readonly Item[])[]): Item[] {
  return queues
    .flatMap((queue) => queue.map((item, turn) => ({ item, turn })))
    .sort((a, b) => a.turn - b.turn)
    .map(({ item }) => item);
}

/** The steps that `--max-calls` allows, with each target's together again. */
export function withinMaxCalls(steps: Step[], most: number, remarks: string[]): Step[] {
  if (steps.length > most) remarks.push(`--max-calls ${most} leaves out ${steps.length - most} more.`);
  const byTarget = new Map<Examination, Step[]>();
  for (const step of steps.slice(0, most)) {
    if (!byTarget.get(step.examination)?.push(step)) byTarget.set(step.examination, [step]);
  }
  return [...byTarget.values()].flat();
}

export const limitsOf = ({ timeoutSecs = DEFAULTS.timeoutSecs, signal }: LiveOptions) => ({
  timeoutMs: Math.min(timeoutSecs * 1000, 2 ** 31 - 1),
  signal,
});
