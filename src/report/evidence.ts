import { VERDICT_LABELS } from '../core/calls.js';
import type { Observation } from '../core/observation.js';
import type { Call, Finding, TargetReport } from '../core/report.js';
import type { AttemptedRequest, Charge, Upstream } from '../core/run.js';
import { clip, plural, quote } from '../text/words.js';

const LONGEST_FACT = 200;

export type ObservedCall = Call & { observed: Observation };

export const observedCalls = ({ calls }: TargetReport): ObservedCall[] =>
  calls.filter((call): call is ObservedCall => call.observed !== undefined);

export const citedCall = ({ calls }: TargetReport, { call }: Finding): Call | undefined =>
  call === undefined ? undefined : calls.find(({ id }) => id === call);

export const requestInWords = ({ method, url, body }: AttemptedRequest): string =>
  `${method} ${url}${body ? ` ${body}` : ''}`;

/** The lines of a finding's excerpt, with the one that it is about marked. */
export function excerptLines({ excerpt, location }: Finding): { number: number; text: string; isMarked: boolean }[] {
  return (excerpt?.lines ?? []).map((text, at) => {
    const number = (excerpt?.firstLine ?? 1) + at;
    return { number, text, isMarked: number === (excerpt?.markedLine ?? location?.line) };
  });
}

export const outcomeInWords = ({ outcome, refusedBy }: Observation): string =>
  refusedBy ? `${outcome} by the ${refusedBy}` : outcome;

export const chargesInWords = (charges: readonly Charge[]): string =>
  charges
    .map(({ event, count, priceUsd }) => `${count} × ${event}${priceUsd === undefined ? '' : ` at $${priceUsd}`}`)
    .join(', ');

/** How a call really ended, beside how it was predicted to. */
export function observedInBrief({ predicted, observed }: ObservedCall): string {
  const { code, httpStatus, exitCode, rowCount, runId } = observed;
  const facts = [
    outcomeInWords(observed),
    code !== undefined && `error code ${code}`,
    httpStatus !== undefined && `HTTP ${httpStatus}`,
    exitCode !== undefined && `exit code ${exitCode}`,
    rowCount !== undefined && plural(rowCount, 'row'),
    runId && `run ${runId}`,
  ];
  return facts.filter(Boolean).join(', ') + (predicted ? ` (predicted: ${VERDICT_LABELS[predicted.verdict]})` : '');
}

const UPSTREAMS: Record<Upstream, string> = {
  'empty-object': 'an empty answer',
  'empty-list': 'an empty list',
  down: 'a refused connection',
  'rate-limited': 'the status 429',
  'server-error': 'the status 500',
};

/** What firstcall made up for a call, so that nobody takes it for a real answer. */
export function madeUpInWords({ upstream, withoutDefault, observed }: Call): string | undefined {
  if (withoutDefault !== undefined) return `"${withoutDefault}" was not given its default`;
  if (upstream) return `every request got ${UPSTREAMS[upstream]}`;
  return observed?.isUpstreamMadeUp ? 'the answers to its requests' : undefined;
}

/** What was sent and what came of it, a short line for each fact. Nothing where only the prediction counts. */
export function evidenceLines(call: Call | undefined, longestData = LONGEST_FACT): string[] {
  if (!call?.observed || (call.doubt && call.predicted)) return [];
  const { id, arguments: args, predicted, observed } = call;
  const { statusMessage, message, rows, lastRow, charges, requests, log } = observed;
  const json = (value: unknown) => (value === undefined ? undefined : quote(value, longestData));
  const facts = [
    [`call ${id}`, args ? quote(args, LONGEST_FACT) : 'no arguments'],
    ['input', JSON.stringify(predicted?.input) !== JSON.stringify(args) && json(predicted?.input)],
    ['request', requests?.[0] && clip(requestInWords(requests[0]), longestData)],
    ['made up', madeUpInWords(call)],
    ['outcome', observedInBrief({ ...call, observed })],
    ['status', statusMessage],
    [observed.isOnlyInLog ? 'only in the log' : 'said', message !== statusMessage && message],
    ['first row', json(rows?.[0])],
    ['last row', json(lastRow)],
    ['charged', charges && chargesInWords(charges)],
    ['log ends', clip(log?.trimEnd().split('\n').at(-1) ?? '', longestData)],
  ] as const;
  return facts.flatMap(([name, fact]) => (fact ? `${name}: ${clip(fact, LONGEST_FACT)}` : []));
}
