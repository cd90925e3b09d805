import { rules } from '../rules/index.js';
import { drawTable, fitColumns } from '../text/table.js';

/** Every rule, with its severity and summary. */
export function ruleTable(width: number): string {
  const head = ['Rule', 'Severity', 'Fires when'];
  const rows = Object.entries(rules).map(([id, { severity, summary }]) => [id, severity, summary]);
  return drawTable({ head, rows, widths: fitColumns([head, ...rows], width, 2), wraps: true });
}
