import type { Call, TargetReport } from '../../core/report.js';
import { own } from '../../json/values.js';
import { clip, plural, quote } from '../../text/words.js';
import { endingOf } from '../endings.js';
import { chargesInWords, observedCalls, outcomeInWords } from '../evidence.js';
import { type Content, type Markup, markup } from '../markup.js';
import { type Stage, traceStages } from '../trace.js';
import { replayCommand, VERDICT_LABELS } from '../wording.js';
import { jsonBlock, pill, TONES, textOf } from './parts.js';

const LOG_TAIL = 4000;

function stage({ title, ending, value, remarks }: Stage): Markup {
  return markup`<li class="${ending}"><h5>${title}</h5>${value && jsonBlock(value)}
    ${remarks.map((remark) => markup`<p>${textOf(remark)}</p>`)}</li>`;
}

function observedFacts({ predicted, observed }: Call): Content {
  if (!observed) return false;
  const { rows, lastRow, charges, log } = observed;
  const facts: Record<string, Content> = {
    Predicted: predicted && VERDICT_LABELS[predicted.verdict],
    Outcome: outcomeInWords(observed),
    'Error code': observed.code,
    'Exit code': observed.exitCode,
    Run: observed.runId,
    Status: observed.statusMessage,
    Said: observed.message !== observed.statusMessage && textOf(observed.message),
    'Hidden failure': observed.hiddenFailure,
    'Output fault': observed.outputFault,
    Answer: observed.answerOnlyInText && 'Its text holds what its structured part lacks.',
    Rows: observed.rowCount,
    'First rows': rows !== undefined && rows.length > 0 && jsonBlock(rows),
    'Last row': lastRow !== undefined && jsonBlock(lastRow),
    Charged: charges && chargesInWords(charges),
    'Log ends': log && markup`<pre>${log.trimEnd().slice(-LOG_TAIL)}</pre>`,
  };
  const known = Object.entries(facts).filter(([, fact]) => fact || fact === 0);
  return markup`<div class="observed"><h5>What really happened</h5>
    <dl>${known.map(([name, fact]) => markup`<dt>${name}</dt><dd>${fact}</dd>`)}</dl></div>`;
}

/** A call stage by stage, what was seen of it, and the command that replays it. */
export function trace(target: TargetReport, call: Call): Markup {
  const command = replayCommand(target, call);
  // A report keeps the values at the later stages only for the calls that a finding cites.
  const stages = traceStages(call, target.fields).filter(
    ({ ending, value, remarks }) => ending !== 'passed' || value || remarks.length > 0,
  );
  return markup`<ol class="stages">${stages.map(stage)}</ol>
    ${observedFacts(call)}
    ${command && markup`<p class="replay"><code>${command}</code><button data-copy>Copy</button></p>`}`;
}

function sentInBrief({ field, arguments: args }: Call, { fields }: TargetReport): string {
  if (!args) return 'no arguments';
  const name = fields.find((candidate) => candidate.name === field)?.listedName;
  const value = name === undefined ? undefined : own(args, name);
  return value === undefined || Object.keys(args).length === 1
    ? quote(args, 140)
    : `{…,"${name}":${quote(value, 100)}}`;
}

function callRow(target: TargetReport, call: Call, isCited: boolean): Markup {
  const { id, probe, route, predicted, observed, undetermined, expected } = call;
  const { label, tone } = endingOf(call, target);
  const said = observed ? (observed.statusMessage ?? observed.message) : (undetermined ?? predicted?.message);
  const isTraced = observed !== undefined || (tone === 'bad' && !isCited);
  return markup`<tr data-probe="${probe}">
    <th>${id}${route !== 'tool' && markup`<small>through ${route === 'platform' ? 'the form' : route}</small>`}</th>
    <td><code>${(call.arguments || !undetermined) && sentInBrief(call, target)}</code></td>
    <td>${pill(TONES[tone], label)} ${said && clip(said, 200)}
      ${observed && predicted && markup`<small>predicted: ${VERDICT_LABELS[predicted.verdict]}</small>`}
      ${expected && markup`<small>expected: ${VERDICT_LABELS[expected]}</small>`}</td></tr>
    ${isTraced && markup`<tr class="more"><td colspan="3"><details><summary>Trace</summary>${trace(target, call)}</details></td></tr>`}`;
}

export function callsSection(target: TargetReport): Content {
  const { calls, findings } = target;
  const made = observedCalls(target).length;
  const cited = new Set(findings.map(({ call }) => call));
  return (
    calls.length > 0 &&
    markup`<section data-part="calls"><h3>Every call</h3>
      <details class="card calls"${made > 0 && ' open'}><summary>${plural(calls.length, 'call')}${made > 0 && `, ${made} of them really made`}. Many are meant to be refused.</summary>
      <table><thead><tr><th>Call</th><th>Sends</th><th>Ends</th></tr></thead>
      <tbody>${calls.toSorted((a, b) => Number(!a.observed) - Number(!b.observed)).map((call) => callRow(target, call, cited.has(call.id)))}</tbody></table></details></section>`
  );
}
