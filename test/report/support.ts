import sax from 'sax';
import { collectReport } from '../../src/check.js';
import { actorFromSchema, check, loadTargets } from '../../src/index.js';
import { WRITERS } from '../../src/report/index.js';
import { renderWith } from '../../src/report/render.js';
import { inputSchema } from '../support/fixtures.js';

export const FORMAT_NAMES = Object.keys(WRITERS);

export const render = async (report, name, options = {}) =>
  renderWith(await WRITERS[name](), report, { verbose: true, width: 2000, invocation: undefined, ...options });

export const examplesReport = async (options = {}) =>
  check(
    await loadTargets(
      ['city-weather', 'page-reader', 'salary-search', 'vehicle-lookup'].map((name) => `examples/${name}`),
    ),
    { code: false, ...options },
  );

export const HOSTILE = {
  markup:
    '</script></style></pre>"\'><img src=//127.0.0.1:9/x onerror="window.hit=1"><script>window.hit=1</script>]]>&amp;',
  formula: '=HYPERLINK("http://127.0.0.1:9","x")',
  escapes: '\x1b[2J\x1b]0;title\x07\x9b31m\r\0\u202e',
  markdown: '| [link](http://127.0.0.1:9) ![x](y) @someone #1 **bold** ` \n# heading',
  foreign: '検索 Пошук بحث 🔎',
};

export const OBSERVED = {
  outcome: 'succeeded',
  runId: 'run7Qx',
  exitCode: 0,
  statusMessage: 'Finished with one page',
  rowCount: 7,
  rows: [{ role: 'first-row' }],
  lastRow: { role: 'last-row' },
  charges: [{ event: 'result-item', count: 7, priceUsd: 0.002 }],
  log: 'INFO starting\nINFO the last words\n',
};

export const stated = (reason) => ({ code: 'stated', data: { reason } });

/** A report in which this text stands wherever an author, a server or a run can put some. */
export async function reportFullOf(text) {
  const schema = inputSchema(
    {
      query: { title: text, description: text, default: text, prefill: text },
      mode: { title: text, description: text, enum: [text, 'b'], enumTitles: [text, 'B'] },
      [text]: { prefill: text },
    },
    { title: text, required: ['query'] },
  );
  const config = { hosts: ['all'], ignore: [{ rule: 'prefill-without-default', reason: text }] };
  const tool = {
    name: text,
    description: text,
    inputSchema: { type: 'object', properties: { [text]: { type: 'array' } } },
  };
  const { targets } = await check(
    [
      actorFromSchema(schema, { name: 'user/hostile', description: text }),
      { kind: 'tool', name: text, tool, problems: [] },
      { kind: 'unreadable', name: 'unreadable', path: text, doubt: stated(text), problems: [] },
    ],
    { config },
  );
  const [actor] = targets;
  const observed = { ...OBSERVED, runId: text, statusMessage: text, log: text, rows: [{ [text]: text }] };
  for (const call of actor.calls) call.observed = observed;
  const location = { file: text, line: 1, column: 1 };
  actor.findings.push({
    rule: 'empty-success',
    severity: 'warning',
    message: text,
    advice: text,
    location,
    call: 'empty',
  });
  return collectReport(targets);
}

/** The salary search, after a run of the call that forgets its subject and of one that no finding cites. */
export async function observedReport() {
  const { targets } = await check(await loadTargets(['examples/salary-search']), { code: false });
  const [{ calls, findings }] = targets;
  const cited = findings.find(({ rule }) => rule === 'silent-subject').call;
  calls.find(({ id }) => id === cited).observed = OBSERVED;
  calls.find(({ id }) => id === 'prefill').observed = { outcome: 'failed', exitCode: 91, runId: 'runUncited' };
  return collectReport(targets);
}

/** RFC 4180, strictly: anything else throws. */
export function csvRows(text) {
  const rows = [[]];
  const cell = /(?:"((?:[^"]|"")*)"|([^",\r\n]*))(,|\r\n)/y;
  for (cell.lastIndex = 1; cell.lastIndex < text.length;) {
    const [, quoted, bare, end] = cell.exec(text);
    rows.at(-1).push(bare ?? quoted.replaceAll('""', '"'));
    if (end !== ',') rows.push([]);
  }
  return rows.slice(0, -1);
}

export function csvRecords(text) {
  const [head, ...rows] = csvRows(text);
  return rows.map((row) => Object.fromEntries(row.map((value, at) => [head[at], value])));
}

/** The root element. Throws at XML that is not well formed. */
export function xmlTree(text) {
  if (/[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/u.test(text)) throw new Error('A character that XML forbids');
  const open = [{ children: [], text: '' }];
  const parser = Object.assign(sax.parser(true, { strictEntities: true }), {
    onerror(error) {
      throw error;
    },
    onopentag({ name, attributes }) {
      const element = { tag: name, ...attributes, children: [], text: '' };
      open.at(-1).children.push(element);
      open.push(element);
    },
    onclosetag: () => open.pop(),
    ontext(piece) {
      open.at(-1).text += piece;
    },
  });
  parser.write(text).close();
  return open[0].children[0];
}
