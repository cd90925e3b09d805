import { isObserved, works } from '../core/calls.js';
import type { Observation } from '../core/observation.js';
import type { Call, Finding, TargetReport } from '../core/report.js';
import type { Examination } from '../core/rule.js';
import type { Ignore } from '../core/settings.js';
import type { Target } from '../core/target.js';
import { type Doubt, doubtInWords } from '../doubts/index.js';
import { describeHosts } from '../hosts/index.js';
import { secretsInSource } from '../secrets/find.js';
import { hideSecrets, reportRedactor, secretsOf } from '../secrets/report.js';
import { doubtFrom } from '../system/errors.js';
import { namesTarget } from '../text/name-pattern.js';
import { isUnbuildable } from './buildable.js';
import { applyRules, word } from './findings.js';
import { unexamined } from './plan.js';
import { shortened, shortObservation } from './shorten.js';
import { whyCallIsUnclear, whyUnchecked } from './unclear.js';

const covers = ({ rule, target, field, host }: Ignore, finding: Finding, name: string) =>
  rule === finding.rule &&
  (field ?? finding.field) === finding.field &&
  (host ?? finding.host) === finding.host &&
  namesTarget(target ?? '*', name);

/** The dry run makes dozens of calls for each Actor, so a report keeps only the gist of those that prove nothing. */
function reportedObservation(observed: Observation, isWhole: boolean): Observation {
  const { reads: _reads, readsAll: _readsAll, doubt: _doubt, ...whole } = observed;
  const { outcome, message, location, rowCount, requests, isUpstreamMadeUp } = observed;
  // What the code made of a made-up answer would read as a failure of the call.
  if (outcome === 'requested' && !isWhole) return { outcome, requests: requests?.slice(0, 1), isUpstreamMadeUp };
  return isWhole ? whole : { outcome, message, location, rowCount, requests: requests?.slice(0, 1), isUpstreamMadeUp };
}

/** A report keeps what was forwarded and received only for the calls that a finding cites. */
function reportedCall(call: Call, isCited: boolean, examination: Examination): Call {
  const { model, execution } = examination;
  const reported = { ...call };
  if (call.predicted && model) {
    const { verdict, message, forwarded } = call.predicted;
    const input = isCited && verdict === 'accepted' ? model.platform.fill(forwarded ?? {}) : undefined;
    reported.predicted = isCited ? { verdict, message, forwarded, input } : { verdict, message };
  }
  if (!call.observed) return reported;
  const isDryRun = execution?.depth === 'dry-run';
  const doubt = isCited && !call.observed.doubt ? undefined : whyCallIsUnclear(examination, call);
  // Where the dry run could not follow a call, its prediction still holds.
  if (isDryRun && call.observed.doubt) return { ...reported, observed: undefined };
  return {
    ...reported,
    observed: reportedObservation(call.observed, isCited || !isDryRun),
    doubt: isDryRun ? undefined : doubt,
  };
}

/** What the execution leaves open. The dry run comes unasked, so code that it could not check fails nothing. */
function verdictsOn(
  examination: Examination,
  unchecked: Doubt | undefined,
  findings: Finding[],
): Partial<TargetReport> {
  const { execution, settings, target } = examination;
  const depth = execution?.depth;
  // A target that gives no tool is no pass, even if the config silences the finding that says why.
  const isSilenced = !examination.tool && !findings.some(({ severity }) => severity === 'error');
  const doubt: Doubt | undefined =
    examination.doubt ?? (isSilenced ? { code: 'no-tool' } : depth === 'dry-run' ? undefined : unchecked);
  const hasCode = target.kind === 'actor' && (depth === 'dry-run' || depth === 'run') && unchecked?.code !== 'no-code';
  return {
    doubt,
    accepted: doubt && settings.acceptUnchecked,
    depth: unchecked ? undefined : depth,
    code: hasCode ? { checked: !unchecked, doubt: unchecked } : undefined,
    callsLeftOut: execution?.leftOut.length || undefined,
  };
}

function unwordedReport(examination: Examination): TargetReport {
  const { target, config, execution } = examination;
  const found = applyRules(examination);
  const isFailureProven = found.some(({ call, isError }) => isError && isObserved(call) && !works(call));
  const unchecked = execution && whyUnchecked(examination, execution, isFailureProven);
  // Calls that the dry run made without reaching a verdict must not look like a check of the code.
  if (unchecked && execution?.depth === 'dry-run' && !execution.doubt) {
    const predicted = [...examination.calls].map(([id, call]) => [id, { ...call, observed: undefined }] as const);
    const secrets = execution.secrets;
    return unwordedReport({
      ...examination,
      calls: new Map(predicted),
      execution: { depth: 'dry-run', doubt: unchecked, secrets, leftOut: [] },
    });
  }

  const rulesOff = Object.keys(config.rules ?? {}).filter((id) => config.rules?.[id] === 'off');
  const findings: Finding[] = [];
  const ignored: TargetReport['ignored'] = [];
  for (const { finding } of found) {
    if (rulesOff.includes(finding.rule)) continue;
    const reason = config.ignore?.find((ignore) => covers(ignore, finding, target.name))?.reason;
    if (reason === undefined) findings.push(finding);
    else ignored.push({ ...finding, reason });
  }
  const cited = new Set(findings.map(({ call }) => call));
  return {
    name: target.name,
    kind: target.kind,
    path: target.path,
    tool: examination.tool,
    ...describeHosts(examination),
    ...verdictsOn(examination, unchecked, findings),
    isUnbuildable: isUnbuildable(examination) || undefined,
    isGap: target.kind === 'unreadable' ? target.isGap : undefined,
    isCompared: (target.kind === 'actor' && target.comparison !== undefined) || undefined,
    rulesOff: rulesOff.length > 0 ? rulesOff : undefined,
    replay: examination.server?.replay,
    fields: examination.fields,
    calls: Array.from(examination.calls.values(), (call) => reportedCall(call, cited.has(call.id), examination)),
    findings,
    ignored: ignored.length > 0 ? ignored : undefined,
  };
}

function knownSecrets(examination: Examination, more: readonly string[]): string[] {
  const { secrets = [], sources = [] } = examination.execution ?? {};
  return secretsOf(examination, [...more, ...secrets, ...sources.flatMap(({ text }) => secretsInSource(text))]);
}

/** Hides a target's secrets in something that is shown apart from its report. */
export const withoutSecrets = <T>(examination: Examination, shown: T, more: readonly string[]): T =>
  reportRedactor(
    knownSecrets(examination, more),
    examination.fields.map(({ name }) => name),
  )(shown);

function reportOn(examination: Examination, more: readonly string[]): TargetReport {
  // Secrets are hidden before any text is clipped or worded, so that no part of one is left.
  const report = hideSecrets(unwordedReport(examination), knownSecrets(examination, more));
  for (const finding of [...report.findings, ...(report.ignored ?? [])]) word(finding).data = shortened(finding.data);
  for (const part of [report, ...report.calls]) if (part.doubt) part.undetermined = doubtInWords(part.doubt);
  for (const call of report.calls) if (call.observed) call.observed = shortObservation(call.observed);
  if (report.code?.doubt) report.code.reason = doubtInWords(report.code.doubt);
  return report;
}

/** Applies the rules to what was predicted and observed, hides secrets, and words the result. Never throws. */
export function conclude(examination: Examination, secrets: readonly string[] = []): TargetReport {
  try {
    return reportOn(examination, secrets);
  } catch (error) {
    const { target, config } = examination;
    const unjudged = (shown: Target) => reportOn(unexamined(shown, config, doubtFrom(error)), secrets);
    try {
      return unjudged(target);
    } catch {
      // The fault comes from reading the target itself, so only its name is left.
      return unjudged({ kind: 'unreadable', name: target.name, path: target.path, problems: [] });
    }
  }
}
