import type { Rule, RuleFinding } from '../core/rule.js';
import type { Schema } from '../json/schema.js';
import { isObject, type JsonPath } from '../json/values.js';
import { runsAway } from '../synthesis/patterns.js';
import { quote } from '../text/words.js';

function collect(field: string, schema: Schema, path: JsonPath, findings: RuleFinding[]): void {
  if (!isObject(schema as unknown)) return;
  if (typeof schema.pattern === 'string' && runsAway(schema.pattern)) {
    findings.push({
      field,
      message: `The pattern ${quote(schema.pattern)} of "${field}" backtracks for ever on some short texts, so a near miss can hang the validator.`,
      advice: 'Rewrite the pattern so that no text can match a repeated group in more than one way.',
      at: ['properties', field, ...path, 'pattern'],
    });
  }
  if (schema.items) collect(field, schema.items, [...path, 'items'], findings);
  if (!schema.properties) return;
  for (const [name, inner] of Object.entries(schema.properties))
    collect(field, inner, [...path, 'properties', name], findings);
}

export const runawayPattern: Rule = {
  severity: 'warning',
  summary: 'A pattern backtracks for ever on some texts.',
  find({ fields }) {
    const findings: RuleFinding[] = [];
    for (const { name, declared } of fields) collect(name, declared, [], findings);
    return findings;
  },
};
