import { SEVERITIES, type Severity, type Summary } from '../../core/report.js';
import { plural } from '../../text/words.js';
import type { Ending } from '../endings.js';
import { type Content, type Markup, markup } from '../markup.js';
import { ruleSummary } from '../rule-summary.js';
import { HEADLINE_CALLS, STANDINGS, type Standing } from '../target-status.js';
import { totalsInWords } from '../wording.js';
import { grid } from './grid.js';
import type { GridRow } from './grid-row.js';
import { figure, TONES } from './parts.js';
import { PROBE_NOTES } from './probe-notes.js';

export type RuleCounts = Map<string, Record<Severity, number>>;

const TILE_LABELS: Record<Standing, string> = {
  error: 'with errors',
  undetermined: 'could not tell',
  warning: 'with warnings',
  clean: 'clean',
};

function headline(counts: Record<Standing, number>, targets: number): string {
  const some = (count: number, one: string, many: string) =>
    `${figure(count)} of ${figure(targets)} ${targets === 1 ? 'target' : 'targets'} ${count === 1 ? one : many}`;
  if (counts.error > 0) return some(counts.error, 'has an error', 'have errors');
  if (counts.undetermined > 0) return some(counts.undetermined, 'could not be judged', 'could not be judged');
  return targets > 0 ? `No errors in ${plural(targets, 'target')}` : 'Nothing was checked';
}

/** Drawn as SVG because the page's policy allows no style attribute. */
function bar(shares: [tone: string, count: number][], whole: number): Markup {
  const percent = (count: number) => `${((100 * count) / whole).toFixed(2)}%`;
  let start = 0;
  const pieces = shares.map(([tone, count]) => {
    start += count;
    return (
      count > 0 &&
      markup`<rect class="${tone}" x="${percent(start - count)}" width="${percent(count)}" height="100%" rx="3"/>`
    );
  });
  return markup`<svg class="bar" aria-hidden="true">${pieces}</svg>`;
}

function chart(byRule: RuleCounts): Content {
  const rules = Array.from(byRule, ([rule, counts]) => ({
    rule,
    counts,
    total: counts.error + counts.warning + counts.note,
    rank: SEVERITIES.findIndex((severity) => counts[severity] > 0),
  })).sort((a, b) => a.rank - b.rank || b.total - a.total);
  const most = Math.max(...rules.map(({ total }) => total));
  const lines = rules.map(({ rule, counts, total, rank }) => {
    const shares = SEVERITIES.map((severity): [string, number] => [severity, counts[severity]]);
    return markup`<li><a href="#?rule=${encodeURIComponent(rule)}" title="${ruleSummary(rule)}">
      <span><b class="${SEVERITIES[rank]}"></b>${rule}</span>${bar(shares, most)}<span>${figure(total)}</span></a></li>`;
  });
  return lines.length > 0 && markup`<section class="card chart"><h2>Findings by rule</h2><ul>${lines}</ul></section>`;
}

const counted = (count: number, one: string, many: string) => `${figure(count)} ${count === 1 ? one : many}`;

/** How the three headline calls end, over all targets. */
function firstCalls(rows: GridRow[]): Content {
  const lines = Array.from(HEADLINE_CALLS, ([id, title]) => {
    const tones = rows.flatMap(({ endings }) => endings.get(id)?.tone ?? []);
    const count = (tone: Ending['tone']) => tones.filter((candidate) => candidate === tone).length;
    const [good, bad] = [count('good'), count('bad')];
    const needy = rows.filter(({ endings }) => endings.get(id)?.label === 'needs input').length;
    const words = [
      counted(bad, 'fails', 'fail'),
      needy > 0 && counted(needy, 'needs input', 'need input'),
      counted(good, 'passes', 'pass'),
    ];
    const shares = (['bad', 'neutral', 'good'] as const).map((tone): [string, number] => [TONES[tone], count(tone)]);
    return (
      good + bad + needy > 0 &&
      markup`<li><strong>${title}</strong><small>${PROBE_NOTES.get(id)}</small>
        <span>${words.filter(Boolean).join(', ')}</span>${bar(shares, tones.length)}</li>`
    );
  });
  return markup`<ul class="first-calls">${lines}</ul>`;
}

export function overview(rows: GridRow[], byRule: RuleCounts, summary: Summary): Markup {
  const counts = { error: 0, undetermined: 0, warning: 0, clean: 0 };
  for (const { standing } of rows) counts[standing]++;
  // A target can have an error and still be in doubt.
  counts.undetermined = rows.filter(({ isInDoubt }) => isInDoubt).length;
  const tiles = STANDINGS.map(
    (standing) => markup`<a class="card tile ${counts[standing] > 0 && standing}" href="#?result=${standing}">
      <strong>${figure(counts[standing])}</strong> ${TILE_LABELS[standing]}</a>`,
  );
  // The headline and the tiles already say how many have an error, and for how many nobody can tell.
  const totals = totalsInWords({ ...summary, failing: 0, undetermined: 0 });
  return markup`<div id="overview"><div class="top"><section class="headline">
    <h1>${headline(counts, summary.targets)}</h1><p>${totals.join(' ')}</p>
    <div class="tiles">${tiles}</div>${firstCalls(rows)}</section>${chart(byRule)}</div>${grid(rows, summary)}</div>`;
}
