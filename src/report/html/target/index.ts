import { listOf, plural } from '../../../text/words.js';
import { type Markup, markup } from '../../markup.js';
import { pill } from '../parts.js';
import { callsSection } from './calls.js';
import type { TargetData } from './data.js';
import { findingsSection } from './findings.js';
import { viewsSection } from './views.js';

export function targetBody(data: TargetData, id: string): Markup {
  const { fields, findings, rejectedBy = [] } = data.target;
  const parts = [
    { part: 'findings', count: findings.length, noun: 'finding' },
    { part: 'views', count: fields.length, noun: 'field' },
    { part: 'calls', count: data.calls.length, noun: 'call' },
  ];
  const links = parts.map(({ part, count, noun }) =>
    count > 0 ? markup`<a href="#${id}?part=${part}">${plural(count, noun)}</a>` : markup`<span>no ${noun}s</span>`,
  );
  const serious = new Map(
    findings.toReversed().flatMap(({ rule, severity }) => (severity === 'note' ? [] : [[rule, severity] as const])),
  );
  const rules = [...serious]
    .reverse()
    .map(([rule, severity]) => markup`<a href="#${id}?rule=${encodeURIComponent(rule)}">${pill(severity, rule)}</a>`);
  return markup`<nav class="parts scripted" aria-label="Parts of this page">${links}<p>${rules}</p></nav>
    ${rejectedBy.length > 0 && markup`<p class="card doubt">${listOf(rejectedBy, 10)} would reject this tool.</p>`}
    ${findingsSection(data, id)}${viewsSection(data, id)}${callsSection(data)}`;
}
