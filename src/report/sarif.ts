import { createHash } from 'node:crypto';
import type { Finding, TargetReport } from '../core/report.js';
import { findingKey } from '../engine/baseline.js';
import { exitCodeOf } from '../engine/summary.js';
import { withoutSecretDefaults } from '../secrets/report.js';
import { packageVersion } from '../system/package.js';
import { printable, safeJson } from '../text/escape.js';
import { distinctNames } from './distinct-names.js';
import { evidenceLines, observedCalls, observedInBrief } from './evidence.js';
import type { Format } from './format.js';
import { ruleSummary } from './rule-summary.js';
import { citedCall, doubtAbout, standingOf } from './target-status.js';
import { replayCommand } from './wording.js';

const SCHEMA = 'https://json.schemastore.org/sarif-2.1.0.json';

/** SARIF reads `[text](target)` as a link, even in plain text. */
const message = (text: string) => ({
  text: printable(text.includes('](') ? text.replace(/[\\[\]]/g, '\\$&') : text),
});

// The Buffer replaces a lone surrogate, at which encodeURIComponent would throw.
const uriOf = (path: string) => Buffer.from(path).toString().split('/').map(encodeURIComponent).join('/');

function locations({ name, path }: TargetReport, { location, field }: Partial<Finding> = {}) {
  const file = location?.file ?? path;
  const region = { startLine: location?.line ?? 1, startColumn: location?.column ?? 1 };
  return [
    {
      physicalLocation: file === undefined ? undefined : { artifactLocation: { uri: uriOf(file) }, region },
      logicalLocations: [{ fullyQualifiedName: field === undefined ? name : `${name}/${field}` }],
    },
  ];
}

function result(target: TargetReport, finding: Finding, fingerprint: string) {
  const { rule, severity, field, host, baseline } = finding;
  const call = citedCall(target, finding);
  const lines = [`${target.name}: ${finding.message}`, ...evidenceLines(call), `Fix: ${finding.advice}`];
  return {
    ruleId: rule,
    level: severity,
    message: message(lines.join('\n')),
    locations: locations(target, finding),
    partialFingerprints: { 'firstcall/v1': fingerprint },
    baselineState: baseline === 'known' ? 'unchanged' : baseline,
    properties: { target: target.name, field, host, call: call?.id, replay: call && replayCommand(target, call) },
  };
}

/** Ignored and fixed findings are no results, since a viewer that overlooks their state would raise them as alerts. */
function targetFacts(target: TargetReport) {
  const { name, path, tokens, rejectedBy, ignored, fixed } = target;
  const hosts = target.hosts?.map(({ host, verdict, tokens }) => ({ host, verdict, estimatedTokens: tokens }));
  const observed = observedCalls(target).map((call) => ({ call: call.id, outcome: observedInBrief(call) }));
  const standing = standingOf(target);
  return { name, path, standing, estimatedTokens: tokens, hosts, rejectedBy, observed, ignored, fixed };
}

function ruleEntry(id: string) {
  const text = ruleSummary(id);
  return { id, shortDescription: { text }, help: { text: `${text} \`firstcall explain ${id}\` says more.` } };
}

/** The results come first, so that they stream. */
export const sarif: Format = () => {
  const notifications: object[] = [];
  const targets: object[] = [];
  const distinctTarget = distinctNames();
  let count = 0;

  return {
    begin: () => `{"$schema":"${SCHEMA}","version":"2.1.0","runs":[{"results":[`,
    target(given) {
      const target = withoutSecretDefaults(given);
      const doubt = doubtAbout(target);
      if (doubt) {
        const text = `Could not tell for ${target.name}: ${doubt}`;
        notifications.push({ level: 'warning', message: message(text), locations: locations(target) });
      }
      targets.push(targetFacts(target));
      const targetKey = distinctTarget(JSON.stringify([target.name, target.path]));
      const distinctFinding = distinctNames();
      const results = target.findings.map((finding) => {
        const key = targetKey + distinctFinding(findingKey(finding));
        return result(target, finding, createHash('sha256').update(key).digest('hex').slice(0, 32));
      });
      return results.map((entry) => `${count++ > 0 ? ',' : ''}\n${safeJson(entry)}`).join('');
    },
    end(summary) {
      const rules = Object.keys(summary.byRule).sort().map(ruleEntry);
      const executionSuccessful = exitCodeOf(summary, 'never') === 0;
      const rest = {
        tool: { driver: { name: 'firstcall', version: packageVersion(), rules } },
        invocations: [{ executionSuccessful, toolExecutionNotifications: notifications }],
        columnKind: 'utf16CodeUnits',
        properties: { summary, targets },
      };
      return `\n],${safeJson(rest).slice(1)}]}\n`;
    },
  };
};
