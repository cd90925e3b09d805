import { VERDICT_LABELS } from '../../core/calls.js';
import type { Call, TargetReport } from '../../core/report.js';
import { own } from '../../json/values.js';
import { clip, quote } from '../../text/words.js';
import { replayCommand } from '../commands.js';
import { reasonCallUnclear } from '../coverage.js';
import { endingOf } from '../endings.js';
import { chargesInWords, madeUpInWords, outcomeInWords, requestInWords } from '../evidence.js';
import type { FormatOptions } from '../format.js';
import { traceStages } from '../trace.js';
import { jsonText, textOf } from './parts.js';
import type { CallData, Trace } from './target/data.js';

const LOG_TAIL = 4000;
const LONGEST_REMARK = 200;

function observedFacts(call: Call): Trace['facts'] {
  const { predicted, observed } = call;
  if (!observed) return [];
  const { message, statusMessage, rows, lastRow, charges, requests = [], location, log } = observed;
  const block = (text: string | false | undefined) => text && { text };
  const facts = {
    Predicted: predicted && VERDICT_LABELS[predicted.verdict],
    Outcome: outcomeInWords(observed),
    [requests.length > 1 ? 'Requests' : 'Request']: block(textOf(requests.map(requestInWords).join('\n'))),
    'Made up': madeUpInWords(call),
    'Ended at': location && `${location.file}:${location.line}`,
    'Error code': observed.code,
    'HTTP status': observed.httpStatus,
    'Exit code': observed.exitCode,
    Run: observed.runId,
    Status: statusMessage,
    [observed.isOnlyInLog ? 'Only in the log' : 'Said']: message !== statusMessage && textOf(message),
    'Hidden failure': observed.hiddenFailure,
    'Output fault': observed.outputFault,
    Malformed: observed.malformed,
    Garbled: observed.garbled,
    'First attempt': observed.firstAttempt?.message,
    'Failed assertion': observed.failedAssertion,
    'Saved records': observed.records?.join(', '),
    Answer: observed.answerOnlyInText && 'Its text holds what its structured part lacks.',
    Rows: observed.rowCount,
    'First rows': block(rows !== undefined && rows.length > 0 && jsonText(rows)),
    'Last row': block(lastRow !== undefined && jsonText(lastRow)),
    Charged: charges && chargesInWords(charges),
    'Log ends': block(log?.trimEnd().slice(-LOG_TAIL)),
  };
  return Object.entries(facts).flatMap(([name, fact]): Trace['facts'] => {
    if (!fact && fact !== 0) return [];
    return [typeof fact === 'object' ? [name, fact.text, true] : [name, String(fact)]];
  });
}

function traceOf(target: TargetReport, call: Call, options: FormatOptions): Trace {
  // A report keeps the values at the later stages only for the calls that a finding cites.
  const stages = traceStages(call, target.fields).filter(
    ({ ending, value, remarks }) => ending !== 'passed' || value || remarks.length > 0,
  );
  return { stages, facts: observedFacts(call), replay: replayCommand(target, call, options) };
}

function sentInBrief({ field, arguments: args }: Call, { fields }: TargetReport): string {
  if (!args) return 'no arguments';
  const name = fields.find((candidate) => candidate.name === field)?.listedName;
  const value = name === undefined ? undefined : own(args, name);
  return value === undefined || Object.keys(args).length === 1
    ? quote(args, 140)
    : `{…,"${name}":${quote(value, 100)}}`;
}

/** A call as the page lists it. The dry run makes dozens, so of those only the cited and the failing are traced. */
export function describeCall(target: TargetReport, call: Call, isCited: boolean, options: FormatOptions): CallData {
  const { id, probe, route, predicted, observed, expected } = call;
  const { label, tone } = endingOf(call, target);
  const reason = reasonCallUnclear(call)?.text;
  const said = reason ?? (observed ? (observed.statusMessage ?? observed.message) : predicted?.message);
  const isTraced = isCited || tone === 'bad' || (observed !== undefined && target.depth !== 'dry-run');
  const remarks = [
    observed?.requests?.[0] && clip(requestInWords(observed.requests[0]), LONGEST_REMARK),
    observed && predicted && target.depth !== 'dry-run' && `predicted: ${VERDICT_LABELS[predicted.verdict]}`,
    expected && `expected: ${VERDICT_LABELS[expected]}`,
  ].filter((remark) => typeof remark === 'string');
  return {
    id,
    probe,
    through: { tool: undefined, platform: 'the form', 'call-actor': route }[route],
    sends: call.arguments || !reason ? sentInBrief(call, target) : undefined,
    label,
    tone,
    said: said && clip(said, LONGEST_REMARK),
    remarks: remarks.length > 0 ? remarks : undefined,
    isMade: observed && true,
    trace: isTraced ? traceOf(target, call, options) : undefined,
  };
}
