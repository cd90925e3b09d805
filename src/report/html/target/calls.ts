import type { Call, TargetReport } from '../../../core/report.js';
import { own } from '../../../json/values.js';
import { clip, plural, quote } from '../../../text/words.js';
import { chargesInWords, madeUpInWords, observedCalls, outcomeInWords, requestInWords } from '../../evidence.js';
import { type Content, type Markup, markup } from '../../markup.js';
import type { Stage } from '../../trace.js';
import { VERDICT_LABELS } from '../../wording.js';
import { jsonBlock, pill, TONES, textOf } from '../parts.js';
import type { CallData, TargetData } from './data.js';

const LOG_TAIL = 4000;

function stage({ title, ending, value, remarks }: Stage): Markup {
  return markup`<li class="${ending}"><h5>${title}</h5>${value && jsonBlock(value)}
    ${remarks.map((remark) => markup`<p>${textOf(remark)}</p>`)}</li>`;
}

function observedFacts(call: Call): Content {
  const { predicted, observed } = call;
  if (!observed) return false;
  const { rows, lastRow, charges, requests = [], location, log } = observed;
  const facts: Record<string, Content> = {
    Predicted: predicted && VERDICT_LABELS[predicted.verdict],
    Outcome: outcomeInWords(observed),
    [requests.length > 1 ? 'Requests' : 'Request']:
      requests.length > 0 && markup`<pre>${textOf(requests.map(requestInWords).join('\n'))}</pre>`,
    'Made up': madeUpInWords(call),
    'Ended at': location && `${location.file}:${location.line}`,
    'Error code': observed.code,
    'HTTP status': observed.httpStatus,
    'Exit code': observed.exitCode,
    Run: observed.runId,
    Status: observed.statusMessage,
    [observed.isOnlyInLog ? 'Only in the log' : 'Said']:
      observed.message !== observed.statusMessage && textOf(observed.message),
    'Hidden failure': observed.hiddenFailure,
    'Output fault': observed.outputFault,
    Malformed: observed.malformed,
    Garbled: observed.garbled,
    'First attempt': observed.firstAttempt?.message,
    'Failed assertion': observed.failedAssertion,
    'Saved records': observed.records?.join(', '),
    Answer: observed.answerOnlyInText && 'Its text holds what its structured part lacks.',
    Rows: observed.rowCount,
    'First rows': rows !== undefined && rows.length > 0 && jsonBlock(rows),
    'Last row': lastRow !== undefined && jsonBlock(lastRow),
    Charged: charges && chargesInWords(charges),
    'Log ends': log && markup`<pre>${log.trimEnd().slice(-LOG_TAIL)}</pre>`,
  };
  const known = Object.entries(facts).filter(([, fact]) => fact || fact === 0);
  return markup`<div class="observed"><h5>What was seen</h5>
    <dl>${known.map(([name, fact]) => markup`<dt>${name}</dt><dd>${fact}</dd>`)}</dl></div>`;
}

/** A call stage by stage, what was seen of it, and the command that replays it. */
export function trace({ target, calls, folder }: TargetData, at: number): Markup {
  const { stages = [], replay } = calls[at] as CallData;
  const command = markup`<p class="replay"><code>${replay}</code><button data-copy>Copy</button></p>
    ${folder && markup`<small>Run it in <code>${folder}</code></small>`}`;
  return markup`<ol class="stages">${stages.map(stage)}</ol>${observedFacts(target.calls[at] as Call)}${replay && command}`;
}

function sentInBrief({ field, arguments: args }: Call, { fields }: TargetReport): string {
  if (!args) return 'no arguments';
  const name = fields.find((candidate) => candidate.name === field)?.listedName;
  const value = name === undefined ? undefined : own(args, name);
  return value === undefined || Object.keys(args).length === 1
    ? quote(args, 140)
    : `{…,"${name}":${quote(value, 100)}}`;
}

function callRow(data: TargetData, call: Call, at: number): Markup {
  const { target } = data;
  const { id, probe, route, predicted, observed, expected } = call;
  const { label, tone, reason, stages } = data.calls[at] as CallData;
  const said = reason ?? (observed ? (observed.statusMessage ?? observed.message) : predicted?.message);
  const isTraced = stages !== undefined && !target.findings.some((finding) => finding.call === id);
  return markup`<tr data-probe="${probe}">
    <th>${id}${route !== 'tool' && markup`<small>through ${route === 'platform' ? 'the form' : route}</small>`}</th>
    <td><code>${(call.arguments || !reason) && sentInBrief(call, target)}</code></td>
    <td>${pill(TONES[tone], label)} ${said && clip(said, 200)}
      ${observed && predicted && markup`<small>predicted: ${VERDICT_LABELS[predicted.verdict]}</small>`}
      ${expected && markup`<small>expected: ${VERDICT_LABELS[expected]}</small>`}</td></tr>
    ${isTraced && markup`<tr class="more"><td colspan="3"><details><summary>Trace</summary>${trace(data, at)}</details></td></tr>`}`;
}

export function callsSection(data: TargetData): Content {
  const { calls } = data.target;
  const made = observedCalls(data.target).length;
  const madeFirst = [...calls.entries()].sort(([, a], [, b]) => Number(!a.observed) - Number(!b.observed));
  return (
    calls.length > 0 &&
    markup`<section data-part="calls"><h3>Every call</h3>
      <details class="card calls"${made > 0 && ' open'}><summary>${plural(calls.length, 'call')}${made > 0 && `, ${made} of them made`}. Many are meant to be refused.</summary>
      <table><thead><tr><th>Call</th><th>Sends</th><th>Ends</th></tr></thead>
      <tbody>${madeFirst.map(([at, call]) => callRow(data, call, at))}</tbody></table></details></section>`
  );
}
