import { prefill } from '../../probes/prefill.js';
import { findCall, isObserved } from '../core/calls.js';
import type { Field } from '../core/report.js';
import { defineRule, type Examination, type Fault } from '../core/rule.js';
import { listOf, quote, spaced } from '../text/words.js';
import { controlOf, getsSubject, isDryRun, saidBy } from './observed/answers.js';
import { errorWords, gaveUp, isBeforeAnyRequest, saying } from './observed/failures.js';
import { blamesSurroundings } from './observed/refusal-words.js';
import { endOf } from './observed/source-text.js';
import { isOutage } from './observed/words.js';
import { alwaysCrashes } from './tool-crashes.js';

type Data =
  | { kind: 'fails'; arguments: unknown; words: string }
  | { kind: 'no-row'; records?: string[]; lacksSubject?: boolean }
  | { kind: 'unfilled'; fields: string[] }
  | { kind: 'date'; field: string; value: string; isPast: boolean };

const SOON_MS = 30 * 24 * 3600 * 1000;
const ISO_DATE = /^\d{4}-\d\d-\d\d/;
/** A date that bounds a search of the past is meant to be past. */
const LOOKS_BACK =
  /\b(since|after|before|newer|older|oldest|earliest|publi\w+|posted|created|updated|modified|filed|birth|histor\w+)\b/;

export function staleDate({ name, declared }: Field): Fault<Data> | undefined {
  const { prefill: value, title, description } = declared;
  if (typeof value !== 'string' || !ISO_DATE.test(value)) return undefined;
  const left = Date.parse(value) - Date.now();
  if (!(left < SOON_MS) || LOOKS_BACK.test(spaced(`${name} ${title} ${description}`))) return undefined;
  const data = { kind: 'date', field: name, value, isPast: left < 0 } as const;
  return { severity: 'warning', field: name, at: ['properties', name, 'prefill'], data };
}

/** Only a note: an Actor that is private, or that Apify has exempted, has no daily test. */
function unfilled(examination: Examination): Fault<Data>[] {
  const doubt = findCall(examination, prefill)?.doubt;
  if (doubt?.code !== 'needs-input') return [];
  const { fields } = doubt.data;
  return [{ severity: 'note', at: ['properties', fields[0] ?? ''], data: { kind: 'unfilled', fields } }];
}

function seenToFail(examination: Examination): Fault<Data> | undefined {
  const call = findCall(examination, prefill);
  if (!isObserved(call) || alwaysCrashes(examination)) return undefined;
  const { observed } = call;
  const { outcome, location, records, hiddenFailure } = observed;
  if (outcome === 'empty' && !observed.isUpstreamMadeUp && hiddenFailure === undefined) {
    // A run that has something to say may lack only a variable, or the state of earlier runs, that it has on the platform.
    const severity = saidBy(examination, observed) ? 'warning' : undefined;
    const control = controlOf(examination);
    const lacksSubject = control && getsSubject(examination, control) && !getsSubject(examination, call);
    const data = { kind: 'no-row', records, lacksSubject: lacksSubject || undefined } as const;
    return { severity, location: endOf(examination, call), call, data };
  }
  const words = errorWords(observed);
  const names = examination.fields.map(({ name }) => name);
  const isProven = outcome === 'crashed' || (isBeforeAnyRequest(observed) && controlOf(examination) !== undefined);
  // With no call that works, the runtime's complaint about a value may be about a variable that this machine lacks.
  if (!isProven && !isDryRun(examination) && /^\w*(Syntax|Type|Decode)Error: /.test(words)) return undefined;
  // The platform may well have the credentials, or reach the upstream, that this run did not.
  if (
    !gaveUp(call) ||
    observed.isUpstreamMadeUp ||
    (!isProven && (isOutage(words) || blamesSurroundings(words, names)))
  )
    return undefined;
  return { location, call, data: { kind: 'fails', arguments: call.arguments, words } };
}

export const prefillFails = defineRule<Data>({
  severity: 'error',
  summary: "The form's own input fails, or gives Apify's daily test no row.",
  find(examination) {
    if (!examination.model) return [];
    const seen = seenToFail(examination);
    const dates = examination.fields.flatMap((field) => staleDate(field) ?? []);
    return seen
      ? [{ ...seen, field: dates.length === 1 ? dates[0]?.field : undefined }]
      : [...dates, ...unfilled(examination)];
  },
  word(data) {
    if (data.kind === 'date')
      return {
        message: `The prefill of "${data.field}", ${quote(data.value)}, ${data.isPast ? 'is past' : 'will soon be past'}, and Apify's daily test sends it.`,
        advice:
          'Prefill a relative date, such as "14 days" with the datepicker\'s `dateType`, or have the code choose one.',
      };
    if (data.kind === 'unfilled')
      return {
        message: `The form requires ${listOf(data.fields.map((name) => `"${name}"`))} and opens without, so Apify's daily test has nothing to send.`,
        advice: "Add a prefill. If the Actor needs its user's own credentials, ask Apify's support to exempt it.",
      };
    if (data.kind === 'no-row')
      return {
        message: `The form's own input ends with no row${data.records ? `, only the record ${quote(data.records[0])}` : ''}, so Apify's daily test does not pass.`,
        advice: `${data.lacksSubject ? 'Prefill a subject, since the form opens with none' : 'Push at least one row for the prefill'}. Three failing days in a row put a Store Actor under maintenance.`,
      };
    return {
      message: `The form's own input, ${quote(data.arguments)}, fails${saying(data.words)}. Apify's daily test sends it.`,
      advice: 'Prefill values that the code takes. Three failing days in a row put a Store Actor under maintenance.',
    };
  },
});
