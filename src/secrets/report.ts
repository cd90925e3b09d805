import type { Call, Finding, TargetReport } from '../core/report.js';
import type { Examination } from '../core/rule.js';
import type { Target } from '../core/target.js';
import { isObject, mapValues } from '../json/values.js';
import {
  mayHoldSecret,
  ownTokens,
  secretsInCommand,
  secretsInSource,
  secretsInText,
  secretsInValue,
  secretsInVariables,
  valuesOf,
} from './find.js';
import { type Redact, redactor } from './redact.js';
import {
  findInInputSchema,
  findInSchema,
  mayNameSecret,
  type SchemaSecret,
  secretsInArguments,
  secretsInTool,
} from './schema.js';
import { isOpaque, looksRandom } from './values.js';

/** The secrets in a target's own files: its schema, its description, and the variables in its actor.json. */
export function secretsOfTarget(target: Target, inInput?: SchemaSecret[]): string[] {
  if (target.kind === 'unreadable') return [];
  if (target.kind === 'tool') return secretsInTool(target.tool, inInput);
  const { actor, definition, comparison } = target;
  const variables = isObject(definition?.environmentVariables) ? definition.environmentVariables : {};
  return [
    ...valuesOf(inInput ?? findInSchema(actor.schema)),
    ...secretsInText(actor.description),
    // A value that starts with @ is the name of a secret that only Apify has.
    ...secretsInVariables(mapValues(variables, (value) => String(value).replace(/^@.*/s, ''))),
    ...(comparison ? secretsOfTarget(comparison.local) : []),
  ];
}

/** Our own probes make up most values in calls, so a mere word is not taken for a secret there. */
function secretsInCalls({ calls, fields }: Examination): string[] {
  const seen = new Set<unknown>();
  const found: string[] = [];
  const secretNames = fields.filter(mayNameSecret).map(({ listedName }) => listedName);
  for (const { arguments: args } of calls.values()) {
    for (const key in args) {
      const value = args[key];
      if (typeof value !== 'string' && typeof value !== 'object') continue;
      const isSeen = seen.has(value);
      seen.add(value);
      if (!secretNames.includes(key) && (isSeen || !mayHoldSecret(value))) continue;
      found.push(...secretsInArguments({ [key]: value }, fields).filter(isOpaque));
    }
  }
  return found;
}

/** Every secret that is known of a target. `more` is what an executor or a command adds. */
export function secretsOf(examination: Examination, more: readonly string[] = []): string[] {
  const { target, settings, fields } = examination;
  const configured = [settings.samples, ...(settings.calls ?? []).map((call) => call.arguments)];
  return [
    ...new Set([
      ...secretsOfTarget(target, findInInputSchema(examination)),
      ...configured.flatMap((args) => (args ? secretsInArguments(args, fields) : [])),
      ...secretsInVariables(settings.env ?? {}),
      ...secretsInCommand(settings.command?.split(/[\s"']+/) ?? []),
      ...secretsInCalls(examination),
      ...more,
    ]),
  ];
}

/** Under these keys is a user's own JSON, where a key's name promises nothing. */
const USER_VALUES = new Set(
  'arguments forwarded input rows lastRow default prefill example examples value values'.split(' '),
);
/** Under these keys are ids, names, codes and verdicts, which a password such as "admin" must not blot out. */
const IDENTIFIERS = new Set(
  `id name names listedName field fields probe route variant call rule host severity depth baseline kind code verdict
  outcome expected refusedBy rejectedBy because keyword type editor format required path file method`.split(/\s+/),
);

/** What was not made from the schema and the config, and so may hold a secret that neither declares. */
function secretsInEvidence({ calls, findings, ignored = [], doubt, code }: TargetReport): string[] {
  const inFinding = ({ data, excerpt }: Finding) => [
    ...secretsInValue(data),
    ...(excerpt ? secretsInSource(excerpt.lines.join('\n')) : []),
  ];
  const inCall = (call: Call) => (call.observed || call.doubt ? secretsInValue([call.observed, call.doubt?.data]) : []);
  return [
    ...calls.flatMap(inCall),
    ...[...findings, ...ignored].flatMap(inFinding),
    ...secretsInValue([doubt?.data, code?.doubt?.data]),
  ];
}

/** Hides secrets in a whole report, or in any part of one, and leaves its ids, names, codes and verdicts alone. */
export function reportRedactor(secrets: readonly string[], fieldNames: readonly string[] = []): Redact {
  const redact = redactor(secrets);
  const inIdentifier = redactor(secrets.filter(looksRandom));
  const names = new Set(fieldNames);
  function hide(value: unknown, key: string): unknown {
    if (USER_VALUES.has(key)) return redact(value);
    if (typeof value === 'string')
      return IDENTIFIERS.has(key) || names.has(value) ? inIdentifier(value) : redact(value);
    if (Array.isArray(value)) return value.map((item) => hide(item, key));
    return isObject(value) ? mapValues(value, hide) : value;
  }
  return (value) => hide(value, '') as typeof value;
}

/**
 * The report with these secrets hidden, and any other that its observations, excerpts and doubts show.
 * With nothing to hide, it is the same object.
 */
export function hideSecrets(report: TargetReport, secrets: readonly string[]): TargetReport {
  const all = [...secrets, ...secretsInEvidence(report)];
  // The token of whoever runs firstcall can be only in what came back from a run or a server.
  if (report.doubt || report.calls.some((call) => call.observed || call.doubt)) all.push(...ownTokens());
  if (all.length === 0) return report;
  return reportRedactor(
    all,
    report.fields.map(({ name }) => name),
  )(report);
}
