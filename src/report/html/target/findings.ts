import type { Finding, TargetReport } from '../../../core/report.js';
import { excerptLines } from '../../evidence.js';
import { type Content, type Markup, markup } from '../../markup.js';
import { bullets, pill, withCode } from '../parts.js';
import { trace } from './calls.js';
import type { FindingData, TargetData } from './data.js';

export const findingLabels = ({ severity, rule, host, baseline }: Finding): Markup =>
  markup`${pill(severity, severity)} ${rule}${host && markup` <i>${host}</i>`}${baseline && markup` <i class="${baseline}">${baseline}</i>`}`;

function excerpt(finding: Finding): Content {
  const lines = excerptLines(finding).map(
    ({ number, text, isMarked }) =>
      markup`<span data-line="${number}"${isMarked && markup` class="at"`}>${text}\n</span>`,
  );
  return lines.length > 0 && markup`<pre class="excerpt" tabindex="0">${lines}</pre>`;
}

function card(data: TargetData, finding: FindingData, id: string): Markup {
  const { severity, rule, field, host, message, advice, key, place } = finding;
  const call = data.calls.find(({ id }) => id === finding.call);
  const traced =
    call?.trace &&
    markup`<details${severity !== 'note' && ' open'}><summary>The call <code>${call.id}</code></summary>
      ${trace(call.trace, data.folder)}</details>`;
  const query = new URLSearchParams({ finding: key, ...(host && { host }) });
  return markup`<div class="card finding" data-finding="${key}" data-rule="${rule}" data-field="${field}" data-host="${host}" data-probe="${call?.probe}">
    <header><h4>${findingLabels(finding)} <a href="#${id}?${String(query)}" title="Link to this finding" aria-label="Link to this finding">#</a></h4>
      ${place && markup`<small>${place}</small>`}</header>
    <p class="${severity === 'note' ? 'remark' : 'message'}">${message}</p>${excerpt(finding)}${traced}
    <p class="fix"><strong>Fix</strong> ${withCode(advice)}</p></div>`;
}

/** The findings that no longer count. */
export function setAside({ ignored = [], fixed = [] }: TargetReport): Content {
  const lists = {
    Fixed: fixed.map(({ rule, message }) => markup`${pill('clean', 'fixed')} ${rule}: ${message}`),
    'Ignored by the config': ignored.map(
      ({ rule, message, reason }) =>
        markup`${pill('plain', 'ignored')} ${rule}: ${message}<small>Reason: ${reason}</small>`,
    ),
  };
  return Object.entries(lists).map(
    ([title, items]) => items.length > 0 && markup`<h3>${title}</h3>${bullets('card aside', items)}`,
  );
}

export function findingsSection(data: TargetData, id: string): Markup {
  const cards = data.target.findings.map((finding) => card(data, finding, id));
  return markup`<section data-part="findings">${cards.length > 0 && markup`<h3>Findings</h3>`}${cards}${setAside(data.target)}</section>`;
}
