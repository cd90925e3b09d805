import { isDeepStrictEqual } from 'node:util';
import { decodeDots, WAIT_SECS } from '../apify/names.js';
import { failed } from '../core/calls.js';
import type { Call, Field } from '../core/report.js';
import { type Doubt, doubtInWords } from '../doubts/index.js';
import { formatLocation } from '../json/document.js';
import { isBlank, type JsonObject, own } from '../json/values.js';
import { didYouMean } from '../text/near-miss.js';
import { listOf, plural, quote } from '../text/words.js';

export interface Stage {
  title: string;
  ending: 'passed' | 'refused' | 'skipped';
  value?: JsonObject;
  remarks: string[];
}

const strayRemark = (key: string, names: string[]) =>
  `"${key}" is no field of this Actor, so it sets nothing.${didYouMean(decodeDots(key), names)}`;

function serverRemarks(sent: JsonObject, forwarded: JsonObject, names: string[]): string[] {
  return Object.entries(sent).flatMap(([key, value]) => {
    const name = Object.hasOwn(forwarded, key) ? key : decodeDots(key);
    const passed = own(forwarded, name);
    if (name === WAIT_SECS && passed === undefined) return '"waitSecs" is kept by the server.';
    if (!names.includes(name)) return strayRemark(key, names);
    if (passed === undefined) return `"${key}" is dropped.`;
    return isDeepStrictEqual(value, passed) ? [] : `"${key}" is rewritten from ${quote(value)} to ${quote(passed)}.`;
  });
}

function platformRemarks(forwarded: JsonObject, input: JsonObject, fields: readonly Field[]): string[] {
  const filled = fields.filter(({ name }) => !Object.hasOwn(forwarded, name) && Object.hasOwn(input, name));
  const subjects = filled.filter(({ kind, name }) => kind === 'subject' && !isBlank(input[name]));
  return [
    ...(filled.length > 0
      ? [
          `Defaults fill ${listOf(
            filled.map(({ name }) => `"${name}"`),
            8,
          )}.`,
        ]
      : []),
    ...subjects.map(({ name }) => `The subject "${name}" becomes ${quote(input[name])}, which nobody asked for.`),
  ];
}

/** An Actor's predicted call, stage by stage. It needs `forwarded` and `input`, which cited calls have. */
export function traceStages({ route, arguments: sent, predicted }: Call, fields: readonly Field[]): Stage[] {
  const names = fields.map(({ name }) => name);
  const sender = route === 'platform' ? 'The form sends' : 'The agent sends';
  // Where the server forwards nothing, a misspelled key is named here: it is often why the call fails.
  const isForwarded = route !== 'platform' && predicted?.verdict !== 'rejected-by-server';
  const strays = Object.keys((!isForwarded && sent) || {})
    .filter((key) => key !== WAIT_SECS && !names.includes(key) && !names.includes(decodeDots(key)))
    .map((key) => strayRemark(key, names));
  const stages: Stage[] = [
    { title: sender, ending: 'passed', value: sent, remarks: sent ? strays : ['No "arguments" key at all.'] },
  ];
  if (!predicted) return stages;
  const { verdict, message = '', forwarded, input } = predicted;
  if (verdict === 'rejected-by-server')
    return [...stages, { title: 'The MCP server refuses it', ending: 'refused', remarks: [message] }];

  const changes = sent && forwarded ? serverRemarks(sent, forwarded, names) : [];
  stages.push(
    route === 'platform'
      ? { title: 'The MCP server is not involved', ending: 'skipped', remarks: [] }
      : { title: 'The MCP server forwards', ending: 'passed', value: forwarded, remarks: changes },
  );
  if (verdict === 'rejected-by-platform')
    return [...stages, { title: 'The platform refuses it', ending: 'refused', remarks: [message] }];
  const remarks = forwarded && input ? platformRemarks(forwarded, input, fields) : [];
  return [...stages, { title: 'The Actor receives', ending: 'passed', value: input, remarks }];
}

/** What the code did with a call in the dry run, or why that is not known. */
export function codeStages(call: Call, doubt: Doubt | undefined): Stage[] {
  const { predicted, observed } = call;
  if (predicted?.verdict !== 'accepted') return [];
  if (!observed) {
    const remarks = doubt ? [`${doubtInWords(doubt)}.`] : [];
    return [{ title: 'The code was not tried', ending: 'skipped', remarks }];
  }
  const { requests = [], message, hiddenFailure, location, isOnlyInLog, rowCount = 0, rows, statusMessage } = observed;
  const place = location ? [`At ${formatLocation(location)}`] : [];
  const stages: Stage[] = [];
  if (requests.length > 0) {
    const remarks = requests.map(({ method, url, body }) => `${method} ${url}${body ? ` ${body}` : ''}`);
    stages.push({ title: 'The code would ask for', ending: 'passed', remarks });
  }
  if (observed.outcome === 'requested') return stages;
  if (failed(call)) {
    const remarks = [
      message ?? 'It gives no reason.',
      ...place,
      ...(isOnlyInLog ? ['The agent sees only FAILED.'] : []),
    ];
    return [...stages, { title: 'The code fails', ending: 'refused', remarks }];
  }
  const remarks = [statusMessage ?? [], hiddenFailure ? [`It hides a failure: ${hiddenFailure}`, ...place] : []].flat();
  return [
    ...stages,
    {
      title: `The code ends with ${plural(rowCount, 'row')}`,
      ending: 'passed',
      value: rows?.[0] as JsonObject,
      remarks,
    },
  ];
}
