import { plural } from '../../../text/words.js';
import { type Content, type Markup, markup } from '../../markup.js';
import type { Stage } from '../../trace.js';
import { jsonText, pill, TONES, textOf } from '../parts.js';
import type { CallData, TargetData, Trace } from './data.js';

function stage({ title, ending, value, remarks }: Stage): Markup {
  return markup`<li class="${ending}"><h5>${title}</h5>${value && markup`<pre>${jsonText(value)}</pre>`}
    ${remarks.map((remark) => markup`<p>${textOf(remark)}</p>`)}</li>`;
}

/** A call stage by stage, what was seen of it, and the command that replays it. */
export function trace({ stages, facts, replay }: Trace, folder: string | undefined): Markup {
  const seen = facts.map(
    ([name, value, isBlock]) => markup`<dt>${name}</dt><dd>${isBlock ? markup`<pre>${value}</pre>` : value}</dd>`,
  );
  const command = markup`<p class="replay"><code>${replay}</code><button data-copy>Copy</button></p>
    ${folder && markup`<small>Run it in <code>${folder}</code></small>`}`;
  return markup`<ol class="stages">${stages.map(stage)}</ol>
    ${seen.length > 0 && markup`<div class="observed"><h5>What was seen</h5><dl>${seen}</dl></div>`}${replay && command}`;
}

function callRow(call: CallData, { target, folder }: TargetData): Markup {
  const { id, probe, through, sends, label, tone, said, remarks = [] } = call;
  const traced = !target.findings.some((finding) => finding.call === id) && call.trace;
  return markup`<tr data-probe="${probe}">
    <th>${id}${through && markup`<small>through ${through}</small>`}</th><td><code>${sends}</code></td>
    <td>${pill(TONES[tone], label)} ${said}${remarks.map((remark) => markup`<small>${remark}</small>`)}</td></tr>
    ${traced && markup`<tr class="more"><td colspan="3"><details><summary>Trace</summary>${trace(traced, folder)}</details></td></tr>`}`;
}

export function callsSection(data: TargetData): Content {
  const { calls } = data;
  const made = calls.filter(({ isMade }) => isMade);
  const rows = [...made, ...calls.filter(({ isMade }) => !isMade)].map((call) => callRow(call, data));
  return (
    calls.length > 0 &&
    markup`<section data-part="calls"><h3>Every call</h3>
      <details class="card calls"${made.length > 0 && ' open'}><summary>${plural(calls.length, 'call')}${made.length > 0 && `, ${made.length} of them made`}. Many are meant to be refused.</summary>
      <table><thead><tr><th>Call</th><th>Sends</th><th>Ends</th></tr></thead><tbody>${rows}</tbody></table></details></section>`
  );
}
