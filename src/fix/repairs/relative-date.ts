import { prefill } from '../../../probes/prefill.js';
import { findCall, getsFar } from '../../core/calls.js';
import type { Field } from '../../core/report.js';
import { hasSameTrace, traceOf } from '../../core/traces.js';
import { staleDate } from '../../rules/prefill-fails.js';
import { listOf } from '../../text/words.js';
import { type Checked, keywordOf, type Repairer } from '../repair.js';

const DAY_MS = 24 * 3600 * 1000;
const DAYS_AHEAD = 14;

interface NewDate {
  field: Field;
  days: number;
}

const relative = ({ days }: NewDate) => `${days} days`;
const absolute = ({ days }: NewDate) => new Date(Date.now() + days * DAY_MS).toISOString().slice(0, 10);

const takesRelative = ({ declared: { editor, dateType } }: Field) =>
  editor === 'datepicker' && (dateType === 'relative' || dateType === 'absoluteOrRelative');

/** Whether the code makes the same request of the relative dates as of the days that they stand for. */
async function codeTakes({ examination, send }: Checked, dates: NewDate[]): Promise<boolean> {
  const form = findCall(examination, prefill)?.arguments ?? {};
  const sent = (spell: (date: NewDate) => string) => {
    const values = new Map(dates.map((date) => [date.field, spell(date)]));
    const entries = examination.fields.map((field) => [field.listedName, values.get(field) ?? form[field.name]]);
    return send(Object.fromEntries(entries.filter(([, value]) => value !== undefined)));
  };
  const [moving, fixed, earlier] = await Promise.all([
    sent(relative),
    sent(absolute),
    sent((date) => absolute({ ...date, days: date.days - 1 })),
  ]);
  if (!getsFar(moving)) return false;
  const holdsDay = (date: NewDate) => traceOf(moving.observed).some(({ text }) => text.includes(absolute(date)));
  if (dates.every(holdsDay)) return true;
  // Two runs that are alike prove nothing if another day gives the same run too.
  const isAlike = (call: typeof fixed) => getsFar(call) && hasSameTrace(call.observed, moving.observed);
  return isAlike(fixed) && !isAlike(earlier);
}

/** All of an Actor's stale dates move together, so that a stay keeps its length. */
export const relativeDate: Repairer = async (context) => {
  const { examination, reported, field, isCodeSeen } = context;
  if (!reported.has('prefill-fails')) return undefined;
  const stale = examination.fields.filter(staleDate);
  if (stale[0] !== field) return undefined;
  const dayOf = ({ declared }: Field) => Math.floor(Date.parse(String(declared.prefill)) / DAY_MS);
  const first = Math.min(...stale.map(dayOf));
  const dates = stale.map((each) => ({ field: each, days: DAYS_AHEAD + dayOf(each) - first }));

  const keeps = (why: string) => ({ field: field.name, reason: `keeps a prefill that goes stale: ${why}.` });
  if (!stale.every(takesRelative)) return keeps('only a datepicker whose "dateType" allows it takes a relative date');
  if (!isCodeSeen) return keeps('the code was not checked, so it may not take a relative date');
  if (!(await codeTakes(context, dates)))
    return keeps(`the code does not turn "${DAYS_AHEAD} days" into the date that many days ahead`);
  const others = dates.slice(1).map((date) => `"${date.field.name}" gets "${relative(date)}"`);
  return {
    field: field.name,
    mends: ['prefill-fails'],
    summary: `${listOf([`gets the prefill "${relative(dates[0] as NewDate)}"`, ...others])}, which never goes stale.`,
    edits: dates.map((date) => ({ path: keywordOf(date.field, 'prefill'), set: relative(date) })),
  };
};
