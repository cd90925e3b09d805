import { empty } from '../../probes/empty.js';
import { minimal } from '../../probes/minimal.js';
import { prefill } from '../../probes/prefill.js';
import type { Finding, Severity, TargetReport } from '../core/report.js';
import { reasonUnchecked } from './coverage.js';
import { type Ending, endingOf, keyOf } from './endings.js';
import { citedCall } from './evidence.js';

/** Worst first. A target has exactly one. */
export const STATUSES = ['fails', 'error', 'undetermined', 'warning', 'clean'] as const;
export type Status = (typeof STATUSES)[number];

export const STATUS_LABELS: Record<Status, string> = {
  fails: 'Fails a first call',
  error: 'Other errors',
  undetermined: 'Could not tell',
  warning: 'Warnings',
  clean: 'Clean',
};

export const DAILY_TEST = prefill.name;
export const MINIMAL_CALL = minimal.name;

/** The calls that sum a target up, by id, with their headings. */
const HEADLINE_CALLS = new Map([
  [DAILY_TEST, 'Daily test'],
  [empty.name, 'Agent {}'],
  [MINIMAL_CALL, 'Minimal'],
]);

/** Only an Actor has a daily test. */
export const headlineCalls = (hasActors: boolean): [id: string, heading: string][] =>
  [...HEADLINE_CALLS].filter(([id]) => hasActors || id !== DAILY_TEST);

/** An error of these rules stops an agent, whichever call it cites. */
const BLOCKING_RULES = new Set([
  'invalid-schema',
  'tool-not-listed',
  'host-rejects',
  'tool-crashes',
  'dotted-field',
  'reserved-field',
  'breaking-change',
]);

const isBlocking = ({ rule }: Finding) => BLOCKING_RULES.has(rule);

/**
 * A target fails an agent's first call when one of its errors keeps the tool from the agent, or cites a call that an
 * agent would make. An exposed secret, a token budget or a fault of the form alone is an error of another kind.
 */
function breaksFirstCall(target: TargetReport, finding: Finding, endings: Endings): boolean {
  if (finding.severity !== 'error') return false;
  if (!target.tool || isBlocking(finding)) return true;
  const call = citedCall(target, finding);
  return call !== undefined && (call.route !== 'platform' || endings[MINIMAL_CALL]?.tone === 'bad');
}

type Endings = Partial<Record<string, Ending>>;

/** All that a list of targets shows of one. */
export interface Digest extends Record<Severity, number>, Pick<TargetReport, 'name' | 'kind' | 'path' | 'isGap'> {
  status: Status;
  /** How many different calls a tool really got. An Actor's are not counted. */
  toolCallsMade: number;
  /** Whether any host's view of it was asked for. */
  hasHosts: boolean;
  /** Its errors that are breaking changes, and the other errors that an earlier version or a baseline lacks. */
  changes: { breaking: number; fresh: number };
  /** The error to mend first. */
  cause?: Pick<Finding, 'rule' | 'field' | 'host'>;
  /** How the headline calls end, by id. */
  endings: Endings;
}

/** A note that nearly every Actor gets and no author can change. Formats for people say it once for the report. */
export const isGeneralNote = ({ rule, severity }: Finding): boolean =>
  rule === 'value-rewritten' && severity === 'note';

function mainCause(errors: Finding[]): Digest['cause'] {
  const fresh = errors.filter(({ baseline }) => baseline !== 'known');
  const candidates = fresh.length > 0 ? fresh : errors;
  const cause =
    candidates.find(isBlocking) ??
    candidates.find(({ call }) => call === MINIMAL_CALL || call === empty.name) ??
    candidates[0];
  return cause && { rule: cause.rule, field: cause.field, host: cause.host };
}

export function digestOf(target: TargetReport): Digest {
  const { name, kind, path, calls, findings } = target;
  const endings: Endings = {};
  for (const call of calls) if (HEADLINE_CALLS.has(call.id)) endings[call.id] = endingOf(call, target);
  const counts = { error: 0, warning: 0, note: 0 };
  for (const finding of findings) if (!isGeneralNote(finding)) counts[finding.severity]++;
  const breaking = findings.filter((finding) => breaksFirstCall(target, finding, endings));
  const applies: Record<Status, boolean> = {
    fails: breaking.length > 0,
    error: counts.error > 0,
    undetermined: reasonUnchecked(target) !== undefined,
    warning: counts.warning > 0,
    clean: true,
  };
  const status = STATUSES.find((candidate) => applies[candidate]) as Status;
  const errors = findings.filter(({ severity }) => severity === 'error');
  const cause = mainCause(applies.fails ? breaking : errors);
  const fresh = errors.filter(({ baseline }) => baseline !== 'known');
  const breakingChanges = fresh.filter(({ rule }) => rule === 'breaking-change').length;
  const changes = { breaking: breakingChanges, fresh: fresh.length - breakingChanges };
  return {
    name,
    kind,
    path,
    isGap: target.isGap,
    status,
    toolCallsMade: kind === 'tool' ? new Set(calls.filter(({ observed }) => observed).map(keyOf)).size : 0,
    hasHosts: target.hosts !== undefined,
    changes,
    cause,
    endings,
    ...counts,
  };
}

const stopsMinimalCall = ({ endings }: Digest) => Number(endings[MINIMAL_CALL]?.tone !== 'good');

/** Among failing targets, those whose very smallest call does not work come first. */
export const worstFirst = (a: Digest, b: Digest): number =>
  STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status) ||
  (a.status === 'fails' ? stopsMinimalCall(b) - stopsMinimalCall(a) : 0) ||
  b.error - a.error ||
  b.warning - a.warning;

export function causeInWords({ cause }: Digest): string {
  const place = cause?.field ?? cause?.host;
  return place === undefined ? (cause?.rule ?? '') : `${cause?.rule}: ${place}`;
}
