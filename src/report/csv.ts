import { isDeepStrictEqual } from 'node:util';
import { type Options, stringify } from 'csv-stringify/sync';
import type { Call, Field, Finding, TargetReport } from '../core/report.js';
import { isBlank } from '../json/values.js';
import { REDACTED } from '../secrets/redact.js';
import { withoutSecretDefaults } from '../secrets/report.js';
import { printable } from '../text/escape.js';
import { clip } from '../text/words.js';
import { agentView } from './agent-view.js';
import { evidenceLines } from './evidence.js';
import { type Format, inSteps } from './format.js';
import { citedCall, hostInWords } from './target-status.js';
import { replayCommand } from './wording.js';

type Cell = string | number | boolean | undefined;
type Columns<Row> = Record<string, (row: Row, target: TargetReport) => Cell>;

/** Excel spills a cell of over 32,767 characters into the next row. */
const LONGEST_CELL = 32_000;
/** Without it, Excel does not read the file as UTF-8. */
const BYTE_ORDER_MARK = '\ufeff';

const OPTIONS: Options = {
  record_delimiter: 'windows',
  escape_formulas: true,
  // Some locales split at semicolons, and some spreadsheets trim a bare cell before they look for a formula.
  quoted_match: /[\n\t;]|^\s/,
  cast: {
    string: (text) => clip(printable(text.replaceAll('\r\n', '\n')), LONGEST_CELL),
    boolean: String,
    number: (value) => ({ value: String(value), escape_formulas: false }),
  },
};

const asJson = (value: unknown): string | undefined => JSON.stringify(value);

function sheet<Row>(rowsOf: (target: TargetReport) => Row[], columns: Columns<Row>): Format {
  const readers = Object.values(columns);
  return () => ({
    begin: () => BYTE_ORDER_MARK + stringify([['target', ...Object.keys(columns), 'path']], OPTIONS),
    ...inSteps({
      prepare: (target) =>
        stringify(
          rowsOf(target).map((row) => [target.name, ...readers.map((read) => read(row, target)), target.path]),
          OPTIONS,
        ),
      add: (text) => text,
    }),
    end: () => '',
  });
}

function findingRows(target: TargetReport): (Finding & { status: string; reason?: string; cited?: Call })[] {
  const shown = withoutSecretDefaults(target);
  const { findings, ignored = [], fixed = [] } = shown;
  return [
    ...findings.map((finding) => ({
      ...finding,
      status: finding.baseline ?? 'open',
      cited: citedCall(shown, finding),
    })),
    ...ignored.map((finding) => ({ ...finding, status: 'ignored', cited: citedCall(shown, finding) })),
    ...fixed.map((finding) => ({ ...finding, status: 'fixed', cited: citedCall(shown, finding) })),
  ];
}

export const findingsCsv = sheet(findingRows, {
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
  replay: ({ cited }, target) => cited && replayCommand(target, cited),
  evidence: ({ cited }) => evidenceLines(cited).join('\n'),
});

export const callsCsv = sheet((target) => withoutSecretDefaults(target).calls, {
  call: ({ id }) => id,
  probe: ({ probe }) => probe,
  route: ({ route }) => route,
  field: ({ field }) => field,
  arguments: (call) => asJson(call.arguments),
  input: ({ predicted }) => asJson(predicted?.input),
  expected: ({ expected }) => expected,
  predicted: ({ predicted }) => predicted?.verdict,
  predicted_message: ({ predicted }) => predicted?.message,
  undetermined: ({ undetermined }) => undetermined,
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
});

function fieldRows(target: TargetReport) {
  const shown = withoutSecretDefaults(target);
  const lostInListing = new Map(agentView(shown).map(({ name, losses }) => [name, losses]));
  const lostInHosts = (shown.hosts ?? []).flatMap(({ host, losses }) => losses.map((loss) => ({ host, ...loss })));
  return target.fields.map(({ declared, listedName }, at) => ({
    ...(shown.fields[at] as Field),
    defaultIsPrefill: declared.default !== undefined && isDeepStrictEqual(declared.default, declared.prefill),
    losses: [
      ...(lostInListing.get(listedName) ?? []),
      ...lostInHosts.filter((loss) => loss.field === listedName).map(({ host, what }) => `${host}: ${what}`),
    ],
  }));
}

const valueCell = (value: unknown, isSecret: boolean): Cell =>
  isSecret && !isBlank(value) ? REDACTED : typeof value === 'number' ? value : asJson(value);

export const fieldsCsv = sheet(fieldRows, {
  field: ({ name }) => name,
  listed_name: ({ listedName }) => listedName,
  type: ({ declared }) =>
    [declared.type ?? []]
      .flat()
      .filter((type) => typeof type === 'string')
      .join(' or '),
  required: ({ required }) => required,
  listed_required: ({ listedRequired }) => listedRequired,
  default: ({ declared, secret }) => valueCell(declared.default, secret),
  prefill: ({ declared, secret }) => valueCell(declared.prefill, secret),
  default_equals_prefill: ({ defaultIsPrefill }) => defaultIsPrefill,
  kind: ({ kind }) => kind,
  kind_because: ({ because }) => because,
  secret: ({ secret }) => secret,
  lost: ({ losses }) => losses.join('\n'),
  tool_tokens_estimated: (_, { tokens }) => tokens,
  tool_hosts: (_, { hosts }) => hosts?.map(hostInWords).join('\n'),
});
