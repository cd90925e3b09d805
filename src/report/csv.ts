import { isDeepStrictEqual } from 'node:util';
import { type Options, stringify } from 'csv-stringify/sync';
import type { Call, Finding, TargetReport } from '../core/report.js';
import { printable } from '../text/escape.js';
import { clip } from '../text/words.js';
import { lostInListing } from './agent-view.js';
import { modelledServerOf } from './answer.js';
import { replayCommand } from './commands.js';
import { codeInWords, reasonCallUnclear } from './coverage.js';
import { citedCall, evidenceLines, requestInWords } from './evidence.js';
import type { Format, FormatOptions } from './format.js';
import { digestOf } from './target-status.js';
import { hostsInWords } from './wording.js';

type Cell = string | number | boolean | undefined;
type Columns<Row> = Record<string, (row: Row, target: TargetReport, options: FormatOptions) => Cell>;

/** Excel spills a cell of over 32,767 characters into the next row. */
const LONGEST_CELL = 32_000;
/** Without it, Excel does not read the file as UTF-8. */
const BYTE_ORDER_MARK = '\ufeff';

const NOT_PLAIN = /[^ -~]/;

const OPTIONS: Options = {
  record_delimiter: 'windows',
  escape_formulas: true,
  // Some locales split at semicolons, and some spreadsheets trim a bare cell before they look for a formula.
  quoted_match: /[\n\t;]|^\s/,
  cast: {
    string: (text) => clip(NOT_PLAIN.test(text) ? printable(text.replaceAll('\r\n', '\n')) : text, LONGEST_CELL),
    boolean: String,
  },
};

const asJson = (value: unknown): string | undefined => JSON.stringify(value);

function sheet<Row>(
  rowsOf: (target: TargetReport) => Row[],
  columns: Columns<Row>,
  perTarget: Columns<void> = {},
): Format<string> {
  const readers = Object.values(columns);
  const head = ['target', ...Object.keys(columns), ...Object.keys(perTarget), 'path'];
  return (options) => ({
    begin: () => BYTE_ORDER_MARK + stringify([head], OPTIONS),
    prepare(target) {
      const last = [...Object.values(perTarget).map((read) => read(undefined, target, options)), target.path];
      const rows = rowsOf(target).map((row) => [
        target.name,
        ...readers.map((read) => read(row, target, options)),
        ...last,
      ]);
      return stringify(rows, OPTIONS);
    },
    add: (text) => text,
    end: () => '',
  });
}

/** How the target as a whole came out, and how far its check went. */
const TARGET_COLUMNS: Columns<void> = {
  target_result: (_, target) => digestOf(target).status,
  target_code: (_, target) => codeInWords(target),
  calls_left_out: (_, { callsLeftOut }) => callsLeftOut,
  modelled_server: (_, { kind }, options) => (kind === 'actor' ? modelledServerOf(options) : undefined),
};

function findingRows(target: TargetReport): (Finding & { status: string; reason?: string; cited?: Call })[] {
  const { findings, ignored = [], fixed = [] } = target;
  return [
    ...findings.map((finding) => ({
      ...finding,
      status: finding.baseline ?? 'open',
      cited: citedCall(target, finding),
    })),
    ...ignored.map((finding) => ({ ...finding, status: 'ignored', cited: citedCall(target, finding) })),
    ...fixed.map((finding) => ({ ...finding, status: 'fixed', cited: citedCall(target, finding) })),
  ];
}

export const findingsCsv = sheet(
  findingRows,
  {
    severity: ({ severity }) => severity,
    rule: ({ rule }) => rule,
    field: ({ field }) => field,
    host: ({ host }) => host,
    message: ({ message }) => message,
    advice: ({ advice }) => advice,
    status: ({ status }) => status,
    ignored_because: ({ reason }) => reason,
    file: ({ location }) => location?.file,
    line: ({ location }) => location?.line,
    column: ({ location }) => location?.column,
    call: ({ call }) => call,
    replay: ({ cited }, target, options) => cited && replayCommand(target, cited, options),
    evidence: ({ cited }) => evidenceLines(cited).join('\n'),
  },
  TARGET_COLUMNS,
);

export const callsCsv = sheet((target) => target.calls, {
  call: ({ id }) => id,
  probe: ({ probe }) => probe,
  route: ({ route }) => route,
  field: ({ field }) => field,
  arguments: (call) => asJson(call.arguments),
  input: ({ predicted }) => asJson(predicted?.input),
  expected: ({ expected }) => expected,
  predicted: ({ predicted }) => predicted?.verdict,
  predicted_message: ({ predicted }) => predicted?.message,
  undetermined: (call) => reasonCallUnclear(call)?.text,
  rules: ({ id }, { findings }) => findings.flatMap(({ call, rule }) => (call === id ? rule : [])).join(' '),
  observed: ({ observed }) => observed?.outcome,
  observed_message: ({ observed }) => observed?.message,
  refused_by: ({ observed }) => observed?.refusedBy,
  error_code: ({ observed }) => observed?.code,
  run_id: ({ observed }) => observed?.runId,
  exit_code: ({ observed }) => observed?.exitCode,
  status_message: ({ observed }) => observed?.statusMessage,
  row_count: ({ observed }) => observed?.rowCount,
  first_rows: ({ observed }) => asJson(observed?.rows),
  last_row: ({ observed }) => asJson(observed?.lastRow),
  charges: ({ observed }) => asJson(observed?.charges),
  hidden_failure: ({ observed }) => observed?.hiddenFailure,
  output_fault: ({ observed }) => observed?.outputFault,
  answer_only_in_text: ({ observed }) => observed?.answerOnlyInText,
  log: ({ observed }) => observed?.log,
  requests: ({ observed }) => observed?.requests?.map(requestInWords).join('\n'),
});

function fieldRows(target: TargetReport) {
  const listingLosses = lostInListing(target);
  const hostLosses = (target.hosts ?? []).flatMap(({ host, losses }) => losses.map((loss) => ({ host, ...loss })));
  return target.fields.map((field, at) => ({
    ...field,
    losses: [
      ...(listingLosses[at] ?? []),
      ...hostLosses.filter((loss) => loss.field === field.listedName).map(({ host, what }) => `${host}: ${what}`),
    ],
  }));
}

const valueCell = (value: unknown): Cell => (typeof value === 'number' ? value : asJson(value));

export const fieldsCsv = sheet(
  fieldRows,
  {
    field: ({ name }) => name,
    listed_name: ({ listedName }) => listedName,
    type: ({ declared }) =>
      [declared.type ?? []]
        .flat()
        .filter((type) => typeof type === 'string')
        .join(' or '),
    required: ({ required }) => required,
    listed_required: ({ listedRequired }) => listedRequired,
    default: ({ declared }) => valueCell(declared.default),
    prefill: ({ declared }) => valueCell(declared.prefill),
    default_equals_prefill: ({ declared }) =>
      declared.default !== undefined && isDeepStrictEqual(declared.default, declared.prefill),
    kind: ({ kind }) => kind,
    kind_because: ({ because }) => because,
    secret: ({ secret }) => secret,
    lost: ({ losses }) => losses.join('\n'),
    tool_tokens_estimated: (_, { tokens }) => tokens,
    tool_hosts: (_, target) => hostsInWords(target).join('\n'),
  },
  TARGET_COLUMNS,
);
