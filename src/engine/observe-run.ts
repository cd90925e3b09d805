import { stripVTControlCharacters } from 'node:util';
import { isFinal } from '../apify/run-status.js';
import type { Observation } from '../core/observation.js';
import type { RunFacts, Thrown } from '../core/run.js';
import { tokensIn } from '../hosts/tokens.js';
import type { Schema } from '../json/schema.js';
import { compileValidator, dialectOf, SchemaFault, type Validator } from '../json/validator.js';
import { shallowJsonIn } from '../json/values.js';
import { blameIn } from '../rules/observed/refusal-words.js';
import { isCrash, namesField } from '../rules/observed/words.js';
import { Undetermined } from '../system/errors.js';

export interface RunContext {
  /** The `fields` of the dataset schema: the JSON Schema of one row. */
  rowSchema?: Schema;
  /** The input's fields, which an error may name. */
  fieldNames?: readonly string[];
  /** Those of them that the input lacks. */
  absentNames?: readonly string[];
  /** The run was made to see how it ends on a made-up upstream. */
  isUpstreamTested?: boolean;
}

const KEPT_ROWS = 5;
/** An agent reads a dataset a page at a time, and a page of this many rows is the least that it should get. */
const ROWS_READ = 10;
const ERROR_LINE =
  /^\s*(?:ERROR\s+(?:[^{}"]{0,120}? )??|[^{}"]{0,80}?: )?((?:[\w.]*(?:Error|Exception))(?: \[\w+\])?: .+)$/;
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

const validators = new WeakMap<Schema, Validator>();

function firstBadRow(rows: readonly unknown[], schema: Schema): string | undefined {
  if (rows.length === 0) return undefined;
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

/** Zod's message is its list of issues, as JSON. */
function issuesIn(message: string): string | undefined {
  const issues = message.startsWith('[') ? shallowJsonIn(message) : undefined;
  if (!Array.isArray(issues) || !issues.every((issue) => Array.isArray(issue?.path))) return undefined;
  return issues.map(({ path, message: said }) => (path.length > 0 ? `${path.join('.')}: ${said}` : said)).join('; ');
}

/** A bare "Error" adds nothing to its message. */
const inWords = ({ name, message }: Thrown) =>
  issuesIn(message) ?? (/^(Error|Exception)$/.test(name) ? message : `${name}: ${message}`);

type Ending = Pick<Observation, 'outcome' | 'message' | 'isOnlyInLog' | 'hiddenFailure' | 'location'>;

function failureOf(
  { thrown, statusMessage, crawl, exitAt }: RunFacts,
  logged?: string,
  fields?: readonly string[],
): Ending {
  const status = crawl ? undefined : statusMessage;
  // The status message of a run that threw is only the last word on its progress.
  const message = thrown ? inWords(thrown) : (status ?? logged?.replace(/^Error: /, ''));
  const tellsAgent = status !== undefined && (!thrown || status.includes(thrown.message));
  const isBug = isCrash(thrown?.isDeliberate ? thrown.message : message);
  const outcome = isBug ? 'crashed' : blameIn(message ?? '', fields) ? 'refused' : 'failed';
  return { outcome, message, isOnlyInLog: !tellsAgent, location: thrown?.location ?? exitAt };
}

function endingOf(
  facts: RunFacts,
  rowCount: number,
  { fieldNames, absentNames = [], isUpstreamTested }: RunContext,
): Ending {
  const { status, thrown, exitAt, log, isUpstreamMadeUp, requests } = facts;
  const logged = log ? lastErrorIn(log) : undefined;
  if (status === 'STOPPED') return { outcome: 'requested' };
  if (isUpstreamMadeUp && requests?.length && !isUpstreamTested) {
    const failure = failureOf(facts, logged, fieldNames);
    const { message = '', location } = failure;
    // An Actor that logs in first may look at its input only afterwards.
    const lacking = absentNames.filter((name) => namesField(message, name));
    if (
      status === 'FAILED' &&
      failure.outcome === 'refused' &&
      lacking.length > 0 &&
      blameIn(message, lacking) === 'missing'
    )
      return failure;
    // The rules may still find that no answer is to blame for the error.
    return { outcome: 'requested', ...(status === 'FAILED' || thrown ? { message, location } : { message: logged }) };
  }
  if (status === 'TIMED-OUT' || status === 'TIMING-OUT') return { outcome: 'timed-out' };
  if (!isFinal(status)) return { outcome: 'still-running' };
  if (status !== 'SUCCEEDED') return failureOf(facts, logged, fieldNames);
  return {
    outcome: rowCount > 0 ? 'succeeded' : 'empty',
    hiddenFailure: thrown ? inWords(thrown) : rowCount === 0 ? logged : undefined,
    location: thrown?.location ?? exitAt,
  };
}

/** A run as the rules read it. Pure. */
export function observeRun(given: RunFacts, context: RunContext = {}): Observation {
  const facts = { ...given, log: given.log && stripVTControlCharacters(given.log) };
  const { runId, exitCode, statusMessage, crawl, rows, rowCount = rows.length, records, charges, log } = facts;
  const { requests, reads, readsAll, doubt } = facts;
  const isUpstreamMadeUp = (facts.isUpstreamMadeUp && requests?.length !== 0) || undefined;
  const realRows = isUpstreamMadeUp ? [] : rows;
  const unpriced = facts.hasPrices ? charges?.filter(({ priceUsd }) => priceUsd === undefined) : undefined;
  return {
    ...endingOf(facts, rowCount, context),
    runId,
    exitCode,
    statusMessage,
    crawl,
    rowCount,
    tokens: realRows.length > 0 ? tokensIn(realRows.slice(0, ROWS_READ)) : undefined,
    rows: rows.slice(0, KEPT_ROWS),
    lastRow: rows.length > KEPT_ROWS ? rows.at(-1) : undefined,
    records: records?.length ? records : undefined,
    charges,
    unpricedEvents: unpriced?.length ? unpriced.map(({ event }) => event) : undefined,
    requests,
    isUpstreamMadeUp,
    reads,
    readsAll,
    log,
    outputFault: context.rowSchema && firstBadRow(realRows, context.rowSchema),
    doubt,
  };
}
