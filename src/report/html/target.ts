import type { TargetReport } from '../../core/report.js';
import { listOf, plural } from '../../text/words.js';
import { type Markup, markup } from '../markup.js';
import { doubtAbout, STANDING_LABELS, standingOf } from '../target-status.js';
import { callsSection } from './calls.js';
import { findingsSection } from './findings.js';
import { pill } from './parts.js';
import { viewsSection } from './views.js';

export function targetHeading(target: TargetReport): Markup {
  const standing = standingOf(target);
  const doubt = doubtAbout(target);
  return markup`<header><h2 tabindex="-1">${target.name}</h2>${pill(standing, STANDING_LABELS[standing])}</header>
    <p class="path">${target.path}</p>
    ${doubt && markup`<p class="card doubt message">Could not tell: ${doubt}</p>`}`;
}

export function targetBody(target: TargetReport, id: string): Markup {
  const { fields, findings, calls, rejectedBy = [] } = target;
  const parts = [
    { part: 'views', count: fields.length, noun: 'field' },
    { part: 'findings', count: findings.length, noun: 'finding' },
    { part: 'calls', count: calls.length, noun: 'call' },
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
    ${viewsSection(target, id)}${findingsSection(target)}${callsSection(target)}`;
}
