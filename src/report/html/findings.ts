import type { Finding, TargetReport } from '../../core/report.js';
import { formatLocation } from '../../json/document.js';
import { type Content, type Markup, markup } from '../markup.js';
import { citedCall } from '../target-status.js';
import { trace } from './calls.js';
import { bullets, pill, withCode } from './parts.js';

const labels = ({ severity, rule, host, baseline }: Finding) =>
  markup`${pill(severity, severity)} ${rule}${host && markup` <i>${host}</i>`}${baseline && markup` <i class="${baseline}">${baseline}</i>`}`;

const place = ({ location }: Finding) => location && markup`<small>${formatLocation(location)}</small>`;

function card(target: TargetReport, finding: Finding): Markup {
  const { severity, rule, field, message, advice } = finding;
  const call = citedCall(target, finding);
  const traced =
    call &&
    markup`<details${severity !== 'note' && ' open'}><summary>The call <code>${call.id}</code></summary>
      ${trace(target, call)}</details>`;
  return markup`<div class="card finding" data-rule="${rule}" data-field="${field}" data-probe="${call?.probe}">
    <header><h4>${labels(finding)}</h4>${place(finding)}</header>
    <p class="message">${message}</p>${traced}
    <p class="fix"><strong>Fix</strong> ${withCode(advice)}</p></div>`;
}

function setAside({ ignored = [], fixed = [] }: TargetReport): Content {
  const lists = {
    'Fixed since the baseline': fixed.map(({ rule, message }) => markup`${pill('clean', 'fixed')} ${rule}: ${message}`),
    'Ignored by the config': ignored.map(
      ({ rule, message, reason }) =>
        markup`${pill('plain', 'ignored')} ${rule}: ${message}<small>Reason: ${reason}</small>`,
    ),
  };
  return Object.entries(lists).map(
    ([title, items]) => items.length > 0 && markup`<h3>${title}</h3>${bullets('card aside', items)}`,
  );
}

export function findingsSection(target: TargetReport): Markup {
  const cards = target.findings.map((finding) => card(target, finding));
  return markup`<section data-part="findings">${cards.length > 0 && markup`<h3>Findings</h3>`}${cards}${setAside(target)}</section>`;
}

/** What stays readable, and searchable, of a packed target. Each fix is written once, and linked by its number. */
export function findingsInBrief(target: TargetReport, fixNumber: (advice: string) => number): Content {
  const items = target.findings.map(
    (finding) =>
      markup`${labels(finding)} <span class="message">${finding.message}</span> <a href="#fix-${fixNumber(finding.advice)}">Fix</a>`,
  );
  return [bullets('card aside', items), setAside(target)];
}
