import type { Call, Field, Finding, TargetReport } from '../contracts/report.js';
import { redactor } from '../json/redact.js';
import type { Tool } from '../json/schema.js';
import { isBlank, isObject, mapValues } from '../json/values.js';
import { quote } from '../text/words.js';

const ownValues = ({ secret, declared }: Field): unknown[] =>
  secret ? [declared.default, declared.prefill, declared.example, declared.examples].filter((v) => !isBlank(v)) : [];

const QUOTE_LENGTHS = Array.from({ length: 190 }, (_, at) => at + 11);

/** A message quotes only the start of a long value. */
const clippedQuotes = (value: unknown): string[] =>
  QUOTE_LENGTHS.map((length) => quote(value, length)).filter((text) => text.endsWith('…'));

/**
 * Hides the defaults and prefills of secret fields, which also turn up in listings, calls and messages.
 * Names and ids are left alone: a prefill such as "password" would blot them out.
 */
export function withoutSecretDefaults(target: TargetReport): TargetReport {
  const values = target.fields.flatMap(ownValues);
  if (values.length === 0) return target;
  const redact = redactor(values);
  const redactQuoted = redactor([values, values.flatMap(clippedQuotes)]);
  const secretNames = new Set(target.fields.flatMap(({ secret, listedName }) => (secret ? listedName : [])));

  function inTool(tool: Tool | undefined): Tool | undefined {
    const listed = tool?.inputSchema?.properties;
    if (!tool || !isObject(listed)) return tool;
    const properties = mapValues(listed, (schema, name) => (secretNames.has(name) ? redact(schema) : schema));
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
    fields: target.fields.map((field) => (field.secret ? { ...field, declared: redact(field.declared) } : field)),
    calls: target.calls.map(inCall),
    findings: target.findings.map(inFinding),
    ignored: target.ignored?.map(inFinding),
    fixed: target.fixed?.map(inFinding),
  };
}
