import { stripVTControlCharacters } from 'node:util';
import type { Observation, Outcome } from '../core/observation.js';
import type { Charge } from '../core/run.js';
import type { Schema } from '../json/schema.js';
import { compileValidator, dialectOf, SchemaFault, type Validator } from '../json/validator.js';
import { isObject, mapValues } from '../json/values.js';
import { blameIn } from '../rules/observed/refusal-words.js';
import { redactor } from '../secrets/redact.js';
import { Undetermined } from '../system/errors.js';
import { clip } from '../text/words.js';

/** What is known of a run, on the platform or on this machine. */
export interface RunFacts {
  /** As the platform names it, such as SUCCEEDED or TIMED-OUT. */
  status: string;
  runId?: string;
  exitCode?: number;
  statusMessage?: string;
  rows: readonly unknown[];
  /** Where `rows` is only the first page. */
  rowCount?: number;
  charges?: Charge[];
  log?: string;
  /** An error that nothing caught. */
  thrown?: string;
}

export interface RunContext {
  /** The `fields` of the dataset schema: the JSON Schema of one row. */
  rowSchema?: Schema;
  /** The input's fields, which an error may name. */
  fieldNames?: readonly string[];
  /** Hidden before anything is cut short, so that no part of one is left. */
  secrets?: readonly unknown[];
}

const KEPT = { rows: 5, items: 20, text: 500, log: 2000 };
const ERROR_LINE = /^\s*(?:ERROR\s+)?((?:[\w.]*(?:Error|Exception))(?: \[\w+\])?: .+)$/;
/** Apify's logger prints an error's message, and then its stack, without the name of its class. */
const STACK_FRAME = /^\s+at .+(:\d+|\((<anonymous>|index \d+)\))/;

/** The last error that a log shows with its class or its stack. Warnings, such as those of a retry, do not count. */
function lastErrorIn(log: string): string | undefined {
  const lines = log.split('\n');
  let [error, isWarning]: [string | undefined, boolean] = [undefined, false];
  for (const [at, line] of lines.entries()) {
    if (/^\S/.test(line)) isWarning = /^\W*(\S+ )?WARN/.test(line);
    if (isWarning || STACK_FRAME.test(line)) continue;
    const headsStack = line.trim() !== '' && STACK_FRAME.test(lines[at + 1] ?? '');
    error = ERROR_LINE.exec(line)?.[1] ?? (headsStack ? line.trim().replace(/^ERROR\s+/, '') : error);
  }
  return error;
}

function shortened(value: unknown): unknown {
  if (typeof value === 'string') return clip(value, KEPT.text);
  if (Array.isArray(value)) return value.slice(0, KEPT.items).map(shortened);
  return isObject(value) ? mapValues(value, shortened) : value;
}

const validators = new WeakMap<Schema, Validator>();

function firstBadRow(rows: readonly unknown[], schema: Schema): string | undefined {
  try {
    const validate = validators.get(schema) ?? compileValidator(schema, dialectOf(schema, 'draft-07'));
    validators.set(schema, validate);
    for (const [at, row] of rows.entries()) {
      const fault = validate(row);
      if (fault) return `row ${at + 1} ${fault.replace(/^root: /, '')}`;
    }
    return undefined;
  } catch (error) {
    if (error instanceof SchemaFault) return `no row can meet it, since it is not valid JSON Schema: ${error.message}`;
    if (error instanceof Undetermined) return undefined;
    throw error;
  }
}

function outcomeOf(status: string, rowCount: number, isRefusal: boolean): Outcome {
  if (status === 'SUCCEEDED') return rowCount > 0 ? 'succeeded' : 'empty';
  if (status === 'FAILED') return isRefusal ? 'refused' : 'failed';
  if (status === 'TIMED-OUT' || status === 'TIMING-OUT') return 'timed-out';
  return status === 'READY' || status === 'RUNNING' ? 'still-running' : 'failed';
}

/** A run as the rules read it. Pure. */
export function observeRun(facts: RunFacts, { rowSchema, fieldNames, secrets = [] }: RunContext = {}): Observation {
  const { status, runId, exitCode, rows, rowCount = rows.length, charges } = facts;
  const redact = redactor(secrets);
  const [statusMessage, thrown] = redact([facts.statusMessage, facts.thrown]);
  const log = facts.log && redact(stripVTControlCharacters(facts.log));
  const logged = log ? lastErrorIn(log) : undefined;
  // The status message of a run that crashed is only the last word on its progress.
  const reasons = status === 'FAILED' ? [statusMessage, logged ?? thrown].filter((text) => text !== undefined) : [];
  const refusal = reasons.find((text) => blameIn(text, fieldNames));
  const message = refusal ?? reasons.at(-1);
  const hiddenFailure = status === 'SUCCEEDED' ? (thrown ?? (rowCount === 0 ? logged : undefined)) : undefined;
  return {
    outcome: outcomeOf(status, rowCount, refusal !== undefined),
    message: message && clip(message, KEPT.text),
    runId,
    exitCode,
    statusMessage: statusMessage && clip(statusMessage, KEPT.text),
    rowCount,
    rows: rows.slice(0, KEPT.rows).map((row) => shortened(redact(row))),
    lastRow: rows.length > KEPT.rows ? shortened(redact(rows.at(-1))) : undefined,
    charges,
    log: log?.slice(-KEPT.log),
    hiddenFailure: hiddenFailure && clip(hiddenFailure, KEPT.text),
    outputFault: rowSchema && firstBadRow(rows, rowSchema),
  };
}
