import type { Schema } from '../json/schema.js';

const DATE_NAME = /\b(date|since|until|check ?(in|out))\b|\b(created|updated|posted|published) (after|before)$/;
/** A stay, a trip or an appointment, which a site offers only in the future. */
const AHEAD =
  /\b(check[ -]?(in|out)|arriv\w+|depart\w*|return|outbound|inbound|pick[ -]?up|drop[ -]?off|travel|trips?|flights?|stay|booking|reservation|due|deadline|expir\w+|future|upcoming)\b/i;
const RANGE_END = /\b(until|before|to|end|max|latest|check ?out|return|inbound|drop ?off)\b/;
/** How a description spells a date out. */
const LAYOUT = /\b(YYYY[-/]?MM[-/]?DD|(DD[-/.]MM|MM[-/.]DD)[-/.]YYYY)([T ]HH:(mm|MM)(:(ss|SS))?Z?)?/;
const CLOCK = /\bHH:MM(:SS)?\b/i;
const PAST = { year: 2026, month: 0 };
const DAYS = { start: 15, end: 18 };

/** A time of day, for a field whose description spells one out. */
export const timeFor = ({ description }: Schema): string | undefined =>
  CLOCK.exec(String(description))?.[0].replace(/HH/i, '12').replace(/MM|SS/gi, '00');

/**
 * A date for a field that takes one. The end of a range comes after its start.
 * A future date is in the month after next, so that it stays the same for a month.
 */
export function dateFor(schema: Schema, words: string): string | undefined {
  const { format = '', editor, description } = schema;
  const layout = LAYOUT.exec(String(description))?.[0];
  if (!/^date(-time)?$/.test(format) && editor !== 'datepicker' && !DATE_NAME.test(words) && !layout) return undefined;
  const now = new Date();
  // "Return" in a description is mostly the verb.
  const isAhead = AHEAD.test(words) || AHEAD.test(String(description ?? '').replace(/\breturn\b(?! date)/gi, ''));
  const { year, month } = isAhead ? { year: now.getUTCFullYear(), month: now.getUTCMonth() + 2 } : PAST;
  const date = new Date(Date.UTC(year, month, RANGE_END.test(words) ? DAYS.end : DAYS.start))
    .toISOString()
    .slice(0, 10);
  const [yyyy = '', mm = '', dd = ''] = date.split('-');
  if (layout && format === '')
    return layout
      .replace('YYYY', yyyy)
      .replace('MM', mm)
      .replace('DD', dd)
      .replace(/HH:(mm|MM)/, '12:00')
      .replace(/ss/i, '00');
  return format === 'date-time' ? `${date}T12:00:00Z` : date;
}
