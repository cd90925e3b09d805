import type { Schema } from '../json/schema.js';
import type { JsonObject } from '../json/values.js';
import { explains, isOutage } from '../rules/observed/words.js';
import type { Redact } from '../secrets/redact.js';
import { clip, listOf, plural, quote, spaced } from '../text/words.js';
import { GuardError } from './errors.js';
import type { ToolPolicy } from './policy.js';
import { mismatchOf, missingSelections, selectedFrom, type Withheld } from './records.js';
import type { RunResult } from './run.js';

export interface GuardReply extends JsonObject {
  requested: JsonObject;
  records: JsonObject[];
  mayBeCut: boolean;
  notes: string[];
  runId?: string;
}

export const REPLY_SCHEMA: Schema = {
  type: 'object',
  properties: {
    requested: { type: 'object', description: 'The arguments that the run was given.' },
    records: {
      type: 'array',
      items: { type: 'object' },
      description: 'One batch for the whole request, in no particular order.',
    },
    mayBeCut: { type: 'boolean', description: 'Whether a cap may have cut the list short.' },
    notes: { type: 'array', items: { type: 'string' }, description: 'What to know before using the records.' },
    runId: { type: 'string' },
  },
  required: ['requested', 'records', 'mayBeCut', 'notes'],
};

const AS_A_BATCH =
  'The records are one batch for the whole request. Match each to a subject by its own fields, never by position. A requested subject may have no record.';
const LONGEST_STATUS = 300;
const CAP = /\b(max\w*|\w*limit|top|num|count)\b/;
/** These may count something else, so they are taken for caps only when they equal the number of records. */
const LIKELY_CAP = /\b(number|results|rows|items|records|size|amount|first|take|per page|n|k)\b/;
const NO_CAP_ON_RECORDS =
  /\b(min|concurren\w+|parallel\w*|retry|retries|attempts|errors|timeout|wait|delay|ms|secs?|seconds|memory|price|cost|salary|age|rating|score|distance|radius|length|chars|characters|tokens|width|height)\b/;

/** The caps in the Actor's input that this number of records has reached. */
function capsReached(input: JsonObject, count: number): string[] {
  const isReached = ([name, limit]: [string, unknown]) =>
    typeof limit === 'number' &&
    limit > 0 &&
    ((count >= limit && CAP.test(spaced(name))) || (count === limit && LIKELY_CAP.test(spaced(name)))) &&
    !NO_CAP_ON_RECORDS.test(spaced(name));
  return Object.entries(input)
    .filter(isReached)
    .map(([name, limit]) => `${name} of ${limit}`);
}

function runFailure({ status, statusMessage, runId }: RunResult): GuardError {
  const words = statusMessage ? `: ${clip(statusMessage, LONGEST_STATUS).replace(/\.$/, '')}` : '';
  const advice = status === 'TIMED-OUT' ? ' A narrower request may end in time.' : '';
  const message = `The run ended as ${status}${words}. None of its records is passed on.${advice}`;
  return new GuardError('run', message, status === 'FAILED' && isOutage(statusMessage), runId);
}

/** The reply to a finished run. `input` is all that the Actor got, defaults included. Throws a GuardError. */
export function replyTo(
  requested: JsonObject,
  input: JsonObject,
  run: RunResult,
  policy: ToolPolicy,
  redact: Redact,
): GuardReply {
  const { status, records: rows = [], runId } = run;
  const statusMessage = redact(run.statusMessage);
  if (status !== 'SUCCEEDED') throw runFailure({ ...run, statusMessage });
  const withheld: Withheld = new Map();
  const records = rows.map((row, at) => {
    const mismatch = mismatchOf(row, policy, input, redact);
    if (mismatch === undefined) return selectedFrom(row as JsonObject, policy, withheld);
    const message = `The Actor answered another question than this tool asks: record ${at + 1} ${mismatch} No record is passed on.`;
    throw new GuardError('result', message, false, runId);
  });

  const missing = missingSelections(rows as JsonObject[], policy);
  if (missing.length > 0 && missing.length === policy.select?.length) {
    const keys = listOf(
      Object.keys(rows[0] as JsonObject).map((key) => quote(redact(key))),
      12,
    );
    throw new GuardError('result', `${missing.join(' ')} The first record has ${keys || 'no keys'}.`, false, runId);
  }

  const caps = [
    ...capsReached(input, records.length),
    ...(run.reachedSpendCap ? [`spending of $${policy.maxUsd}`] : []),
  ];
  const said =
    statusMessage &&
    (records.length === 0 || explains(statusMessage)) &&
    `The Actor said: ${clip(statusMessage, LONGEST_STATUS)}`;
  const unexplained = 'The Actor gave no reason, so this does not show that there is nothing to find.';
  const notes = [
    records.length > 0 ? AS_A_BATCH : 'The run succeeded with no records.',
    said,
    records.length === 0 && !explains(statusMessage) && unexplained,
    caps.length > 0 &&
      `The list may be cut short by the cap on ${listOf(caps)}. Ask for less at a time to see the rest.`,
    ...Array.from(
      withheld,
      ([key, { group, count }]) =>
        `"${key}" was withheld from ${plural(count, 'record')}, since it is passed on only with ${listOf(group.flatMap((other) => (other === key ? [] : `"${other}"`)))}.`,
    ),
    ...missing,
  ].filter((note): note is string => typeof note === 'string' && note !== '');
  return { requested, records, mayBeCut: caps.length > 0, notes, ...(runId === undefined ? {} : { runId }) };
}
