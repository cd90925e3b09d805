import type { Call, Finding, HostView, Severity, TargetReport } from '../core/report.js';
import { listOf } from '../text/words.js';
import { type Ending, endingOf } from './endings.js';

/** Worst first. */
export const STANDINGS = ['error', 'undetermined', 'warning', 'clean'] as const;
export type Standing = (typeof STANDINGS)[number];

export const STANDING_LABELS: Record<Standing, string> = {
  error: 'Errors',
  undetermined: 'Could not tell',
  warning: 'Warnings',
  clean: 'Clean',
};

/** The calls that sum a target up, by id. */
export const HEADLINE_CALLS = new Map([
  ['prefill', 'Daily test'],
  ['empty', 'Agent {}'],
  ['minimal', 'Minimal'],
]);

export const headlineEndings = (target: TargetReport): Map<string, Ending> =>
  new Map(target.calls.filter(({ id }) => HEADLINE_CALLS.has(id)).map((call) => [call.id, endingOf(call, target)]));

const countOf = ({ findings }: TargetReport, severity: Severity): number =>
  findings.filter((finding) => finding.severity === severity).length;

/** Why a target was not judged. One that gives no tool is no pass, even if the config silences the finding. */
export const doubtAbout = (target: TargetReport): string | undefined =>
  target.undetermined ?? (target.tool || countOf(target, 'error') > 0 ? undefined : 'it gives no tool to check');

export function standingOf(target: TargetReport): Standing {
  if (countOf(target, 'error') > 0) return 'error';
  if (doubtAbout(target)) return 'undetermined';
  return countOf(target, 'warning') > 0 ? 'warning' : 'clean';
}

/** Orders targets by how much they need their author. */
export const worstFirst = (a: Tally, b: Tally): number =>
  STANDINGS.indexOf(a.standing) - STANDINGS.indexOf(b.standing) || b.error - a.error || b.warning - a.warning;

export type Tally = Record<Severity, number> & { standing: Standing };

export const tallyOf = (target: TargetReport): Tally => ({
  standing: standingOf(target),
  error: countOf(target, 'error'),
  warning: countOf(target, 'warning'),
  note: countOf(target, 'note'),
});

export const citedCall = ({ calls }: TargetReport, { call }: Finding): Call | undefined =>
  call === undefined ? undefined : calls.find(({ id }) => id === call);

export const tokensInWords = (tokens: number): string => `about ${tokens} tokens, estimated`;

export const hostInWords = ({ host, verdict, tokens }: HostView): string =>
  `${host}: ${verdict}${tokens === undefined ? '' : ` (${tokensInWords(tokens)})`}`;

/** Why some calls that were really made could not be judged, unless the whole target could not. */
export function callDoubts({ calls, undetermined }: TargetReport): string[] {
  const unclear = undetermined ? [] : calls.filter((call) => call.observed && call.undetermined);
  return [...new Set(unclear.map((call) => call.undetermined))].map(
    (doubt) => `${listOf(unclear.filter((call) => call.undetermined === doubt).map(({ id }) => id))}: ${doubt}`,
  );
}
