import type { Call, Finding, TargetReport } from '../core/report.js';
import type { Tool } from '../json/schema.js';
import { isObject, mapValues } from '../json/values.js';
import { clip } from '../text/words.js';
import { ownSecrets, ownValues } from './fields.js';
import { redactor } from './redact.js';

const QUOTE_LENGTHS = Array.from({ length: 190 }, (_, at) => at + 11);

/** A message quotes only the start of a long value. */
function clippedQuotes(value: unknown): string[] {
  const text = JSON.stringify(value) ?? '';
  return QUOTE_LENGTHS.filter((length) => length < text.length).map((length) => clip(text, length));
}

/**
 * Hides the secrets in defaults and prefills, which also turn up in listings, calls and messages.
 * Names and ids are left alone: a prefill such as "password" would blot them out.
 */
export function withoutSecretDefaults(target: TargetReport): TargetReport {
  const secrets = target.fields.map(ownSecrets);
  const values = secrets.flat();
  if (values.length === 0) return target;
  const holders = target.fields.filter((_, at) => secrets[at]?.length);
  const redact = redactor(values);
  const redactQuoted = redactor([values, holders.flatMap(ownValues).flatMap(clippedQuotes)]);
  // A host may wrap the fields in one of its own, so all but those known to be harmless are searched.
  const harmless = new Set(target.fields.flatMap((field) => (holders.includes(field) ? [] : field.listedName)));

  function inTool(tool: Tool | undefined): Tool | undefined {
    const listed = tool?.inputSchema?.properties;
    if (!tool || !isObject(listed)) return tool;
    const properties = mapValues(listed, (schema, name) => (harmless.has(name) ? schema : redact(schema)));
    return { ...tool, inputSchema: { ...tool.inputSchema, properties } };
  }
  const inFinding = <T extends Finding>(finding: T): T => ({ ...finding, message: redactQuoted(finding.message) });
  const inCall = ({ predicted, observed, ...call }: Call): Call => ({
    ...call,
    arguments: redact(call.arguments),
    predicted: predicted && { ...redact(predicted), verdict: predicted.verdict },
    observed: observed && { ...redact(observed), outcome: observed.outcome },
  });

  return {
    ...target,
    tool: inTool(target.tool),
    hosts: target.hosts?.map((view) => ({
      ...view,
      tool: inTool(view.tool),
      losses: view.losses.map((loss) => ({ ...loss, what: redactQuoted(loss.what) })),
    })),
    fields: target.fields.map((field) =>
      holders.includes(field) ? { ...field, declared: redact(field.declared) } : field,
    ),
    calls: target.calls.map(inCall),
    findings: target.findings.map(inFinding),
    ignored: target.ignored?.map(inFinding),
    fixed: target.fixed?.map(inFinding),
  };
}
