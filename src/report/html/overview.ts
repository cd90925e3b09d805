import { SEVERITIES, type Severity, type Summary } from '../../core/report.js';
import { plural } from '../../text/words.js';
import {
  answerInWords,
  countByStatus,
  generalNoteInWords,
  hasActors,
  modelInWords,
  nounFor,
  totalsInWords,
  uncalledInWords,
} from '../answer.js';
import type { FormatOptions } from '../format.js';
import { type Content, type Markup, markup } from '../markup.js';
import { ruleSummary } from '../rule-summary.js';
import { headlineCalls, STATUSES, type Status } from '../target-status.js';
import { capitalized } from '../wording.js';
import { grid, probeSummary } from './grid.js';
import type { LinkedRow } from './grid-row.js';
import { figure, STATUS_TONES, TONES } from './parts.js';

const TILE_LABELS: Record<Status, string> = {
  fails: 'fail a first call',
  error: 'other errors',
  undetermined: 'could not tell',
  warning: 'warnings',
  clean: 'clean',
};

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

/** Counts targets, so that a bar is as long as the list that it leads to. */
function chart(rows: LinkedRow[]): Content {
  const byRule = new Map<string, Record<Severity, number>>();
  for (const [rule, severity] of rows.flatMap((row) => [...row.rules])) {
    const counts = byRule.get(rule) ?? { error: 0, warning: 0, note: 0 };
    counts[severity]++;
    byRule.set(rule, counts);
  }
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
  return (
    lines.length > 0 &&
    markup`<section class="card chart"><h2>${capitalized(nounFor(rows))}s affected by each rule</h2><ul>${lines}</ul></section>`
  );
}

/** How the headline calls end, over all targets. */
function firstCalls(rows: LinkedRow[]): Content {
  const lines = headlineCalls(hasActors(rows)).map(([id, title]) => {
    const endings = rows.flatMap((row) => row.endings[id] ?? []);
    const byTone = (['bad', 'neutral', 'good'] as const).map((tone) => ({
      tone,
      labels: endings.filter((ending) => ending.tone === tone).map(({ label }) => label),
    }));
    const labels = byTone.flatMap((group) => group.labels);
    const counts = [...new Set(labels)].map(
      (label) => `${label}: ${figure(labels.filter((other) => other === label).length)}`,
    );
    const shares = byTone.map(({ tone, labels }): [string, number] => [TONES[tone], labels.length]);
    return (
      endings.length > 0 &&
      markup`<li><strong>${title}</strong><small>${probeSummary(id)}</small>
        ${bar(shares, endings.length)}<span>${counts.join(' · ')}</span></li>`
    );
  });
  return markup`<ul class="first-calls">${lines}</ul>`;
}

/** How far the check went. */
function coverage(rows: LinkedRow[], options: FormatOptions): Markup {
  const actors = rows.filter(({ kind }) => kind === 'actor').length;
  const count = (mark: LinkedRow['marks'][number]) => rows.filter(({ marks }) => marks.includes(mark)).length;
  const link = (mark: LinkedRow['marks'][number], words: string) =>
    count(mark) > 0 && markup` <a href="#?result=${mark}">${figure(count(mark))} ${words}</a>.`;
  const general = rows.flatMap(({ generalNote }) => generalNote ?? []);
  return markup`<p>${actors > 0 && `Code checked in ${actors - count('code-unchecked')} of ${plural(actors, 'Actor')}.`}
    ${uncalledInWords(rows)}${link('code-unchecked', 'not checked')}${link('unreadable', 'unreadable')}${link('shortened', 'with a shortened plan')}
    ${actors > 0 && ` ${modelInWords(options)}`}
    ${general[0] && ` ${generalNoteInWords(general[0], general.length)}`}</p>`;
}

export function overview(rows: LinkedRow[], summary: Summary, options: FormatOptions): Markup {
  const counts = countByStatus(rows);
  const tiles = STATUSES.map(
    (status) => markup`<a class="card tile ${counts[status] > 0 && STATUS_TONES[status]}" href="#?result=${status}">
      <strong>${figure(counts[status])}</strong> ${TILE_LABELS[status]}</a>`,
  );
  const answer = answerInWords(rows, options);
  const listed = options.isDiff
    ? rows.some(({ marks }) => marks.includes('new')) && 'new'
    : (['fails', 'undetermined'] as const).find((status) => counts[status] > 0);
  return markup`<div id="overview"><div class="top"><section class="answer">
    <h1>${listed ? markup`<a href="#?result=${listed}">${answer}</a>` : answer}</h1>
    <p>${totalsInWords(summary, rows, options).join(' ')}</p>
    <div class="tiles">${tiles}</div>${firstCalls(rows)}${coverage(rows, options)}</section>${chart(rows)}</div>${grid(rows)}</div>`;
}
