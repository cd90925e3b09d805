import { type Call, type Finding, SEVERITIES, type TargetReport } from '../core/report.js';
import type { Examination, Rule, WordedRule, Words } from '../core/rule.js';
import type { Ignore } from '../core/settings.js';
import { describeHosts } from '../hosts/index.js';
import { locator } from '../json/document.js';
import { rules } from '../rules/index.js';
import { configuredSecrets, redactedCall, redactedFinding } from '../secrets/fields.js';
import { redactor } from '../secrets/redact.js';
import { namesTarget } from '../text/name-pattern.js';

const RULE_ENTRIES: [string, Rule | WordedRule][] = Object.entries(rules);

function applyRules(examination: Examination): Finding[] {
  const { source } = examination.target;
  const locate = source && locator(source.document);
  const findings: Finding[] = [];
  for (const [id, rule] of RULE_ENTRIES) {
    const configured = examination.config.rules?.[id];
    if (configured === 'off') continue;
    for (const fault of rule.find(examination)) {
      const { severity, field, host, at, location, call } = fault;
      const data = 'data' in fault ? fault.data : undefined;
      const { message, advice } = 'word' in rule ? rule.word(data as object) : (fault as Words);
      const path = at ?? (field === undefined ? [] : ['properties', field]);
      const place = location ?? (source && locate?.([...source.at, ...path]));
      findings.push({
        rule: id,
        severity: configured ?? severity ?? rule.severity,
        field,
        host,
        message,
        advice,
        location: place,
        call: call?.id,
      });
    }
  }
  return findings.sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
}

const covers = ({ rule, target, field, host }: Ignore, finding: Finding, name: string) =>
  rule === finding.rule &&
  (field ?? finding.field) === finding.field &&
  (host ?? finding.host) === finding.host &&
  namesTarget(target ?? '*', name);

/** A report keeps what was forwarded and received only for the calls that a finding cites. */
function reportedCall(call: Call, isCited: boolean, { model }: Examination): Call {
  const { predicted } = call;
  if (!predicted || !model) return call;
  const { verdict, message, forwarded } = predicted;
  if (!isCited) return { ...call, predicted: { verdict, message } };
  const input = verdict === 'accepted' ? model.platform.fill(forwarded ?? {}) : undefined;
  return { ...call, predicted: { verdict, message, forwarded, input } };
}

/** Applies the rules to what was predicted and observed. `secrets` are hidden, as are those in the config. */
export function judge(examination: Examination, secrets?: readonly unknown[]): TargetReport {
  const { target, config, fields, undetermined } = examination;
  const findings: Finding[] = [];
  const ignored: TargetReport['ignored'] = [];
  for (const finding of applyRules(examination)) {
    const reason = config.ignore?.find((ignore) => covers(ignore, finding, target.name))?.reason;
    if (reason === undefined) findings.push(finding);
    else ignored.push({ ...finding, reason });
  }

  const cited = new Set(findings.map(({ call }) => call));
  const calls = Array.from(examination.calls.values(), (call) => reportedCall(call, cited.has(call.id), examination));
  const report: TargetReport = {
    name: target.name,
    kind: target.kind,
    path: target.path,
    tool: examination.tool,
    ...describeHosts(examination),
    fields,
    undetermined,
    calls,
    findings,
    ignored: ignored.length > 0 ? ignored : undefined,
  };
  const configured = configuredSecrets(examination);
  if (!configured && !secrets) return report;
  const redact = redactor([configured, secrets]);
  return {
    ...report,
    undetermined: redact(undetermined),
    calls: calls.map((call) => redactedCall(call, redact)),
    findings: findings.map((finding) => redactedFinding(finding, redact)),
    ignored: report.ignored?.map((finding) => redactedFinding(finding, redact)),
  };
}
