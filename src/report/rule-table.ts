import Table from 'cli-table3';
import { RULE_IDS, rules } from '../rules/index.js';

const PADDING = 2;
const BORDERS = 4;

/** Every rule, with its severity and summary. */
export function ruleTable(width: number): string {
  const head = ['Rule', 'Severity', 'Fires when'];
  const idWidth = Math.max(...RULE_IDS.map((id) => id.length)) + PADDING;
  const severityWidth = 'Severity'.length + PADDING;
  const table = new Table({
    head,
    colWidths: [idWidth, severityWidth, width - idWidth - severityWidth - BORDERS],
    wordWrap: true,
    style: { head: [], border: [], compact: true },
  });
  table.push(...RULE_IDS.map((id) => [id, rules[id].severity, rules[id].summary]));
  return `${table}\n`;
}
