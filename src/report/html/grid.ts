import { builtInProbes } from '../../../probes/index.js';
import { SEVERITIES } from '../../core/report.js';
import { hasActors, nounFor } from '../answer.js';
import { distinctParts, namesakeHints } from '../distinct-names.js';
import { type Content, Markup, markup } from '../markup.js';
import { causeInWords, headlineCalls, MINIMAL_CALL, STATUS_LABELS, STATUSES, worstFirst } from '../target-status.js';
import { capitalized } from '../wording.js';
import type { LinkedRow } from './grid-row.js';
import { figure, HOST_TONES, pill, STATUS_TONES, TONES, type Tone } from './parts.js';

const MARK_LABELS: Record<LinkedRow['marks'][number], string> = {
  unreadable: 'Unreadable',
  'code-unchecked': 'Code not checked',
  shortened: 'Shortened plan',
  new: 'New findings',
  fixed: 'Fixed findings',
};

export const probeSummary = (name: string): string | undefined =>
  builtInProbes.find((probe) => probe.name === name)?.summary;

/** A menu in which each choice says how many rows it leaves. */
function filter(name: string, labels: Map<string, string>, chosenBy: string[]): Content {
  const counts = new Map<string, number>();
  for (const value of chosenBy) counts.set(value, (counts.get(value) ?? 0) + 1);
  const options = Array.from(
    labels,
    ([value, label]) => markup`<option value="${value}">${label} (${figure(counts.get(value) ?? 0)})</option>`,
  );
  return (
    labels.size > 0 &&
    markup`<select name="${name}" aria-label="${capitalized(name)}"><option value="">Any ${name}</option>${options}</select>`
  );
}

function controls(rows: LinkedRow[], chosenHosts: string[]): Markup {
  const results = rows.flatMap(({ status, marks }) => [status, ...marks]);
  const marks = Object.entries(MARK_LABELS).filter(([mark]) => results.includes(mark as keyof typeof MARK_LABELS));
  const resultLabels = new Map([...STATUSES.map((status) => [status, STATUS_LABELS[status]] as const), ...marks]);
  const rules = rows.flatMap((row) => [...row.rules.keys()]);
  const hosts = rows.flatMap(({ affectedHosts }) => affectedHosts);
  const byName = (names: string[]) => new Map([...new Set(names)].sort().map((name) => [name, name]));
  const columns = markup`<div class="switcher" role="group" aria-label="Columns">
    <button data-columns="probes" aria-pressed="true">Probes</button><button data-columns="hosts" aria-pressed="false">Agent hosts</button></div>`;
  return markup`<div class="controls scripted" role="search">
    <input name="q" type="search" placeholder="Search names and findings" aria-label="Search names and findings" autocomplete="off">
    ${filter('result', resultLabels, results)}${filter('rule', byName(rules), rules)}
    ${filter('host', byName([...chosenHosts, ...hosts]), hosts)}
    <button data-clear>Clear</button>${chosenHosts.length > 0 && columns}</div>`;
}

const heading = (key: string, label: Content, kind: string, title?: string) =>
  markup`<th scope="col" class="${kind}" data-key="${key}"><button title="${title}">${label}</button></th>`;

const LEGEND = markup`<p class="legend signs">
  <span><u class="error"></u> error</span><span><u class="warning"></u> warning</span><span><u class="note"></u> note</span>
  <span><u class="clean"></u> no finding</span><span><u class="undetermined"></u> not sent, or could not tell</span></p>`;

function probeNotes(probes: string[], headlines: Map<string, string>): Markup {
  const notes = probes.map(
    (probe) => probeSummary(probe) && markup`<dt>${headlines.get(probe) ?? probe}</dt><dd>${probeSummary(probe)}</dd>`,
  );
  return markup`<details class="legend signs"><summary>What each probe sends. One that showed no finding has no column.</summary><dl>${notes}</dl></details>`;
}

const toneIn = ({ isUnbuildable }: LinkedRow, tone: Tone): Tone => (isUnbuildable && tone === 'clean' ? 'plain' : tone);

const TONE_WORDS: Partial<Record<Tone, string>> = { clean: 'no finding', undetermined: 'not known' };

/** Plain text, since it holds nothing to escape and a large report has a hundred thousand of them. */
function square(row: LinkedRow, probe: string): string {
  const tone = row.probes.get(probe);
  return tone ? `<td><u class="${toneIn(row, tone)}" title="${TONE_WORDS[tone] ?? tone}"></u></td>` : '<td></td>';
}

function hostCell(row: LinkedRow, host: string): Markup {
  const view = row.hosts.get(host);
  const tokens = view?.tokens !== undefined && markup`<small>~${figure(view.tokens)}</small>`;
  return markup`<td class="host">${view && pill(toneIn(row, HOST_TONES[view.verdict]), view.verdict)}${tokens}</td>`;
}

function nameCell(row: LinkedRow, hint: string | undefined): Markup {
  const { id, name, path, status, marks, isInDoubt, fresh, fixed } = row;
  const tags = [
    fresh > 0 && markup` <i class="new">${fresh} new</i>`,
    fixed > 0 && markup` <i>${fixed} fixed</i>`,
    isInDoubt && markup` <i>could not tell</i>`,
    marks.includes('shortened') && markup` <i>shortened plan</i>`,
    hint && markup`<small title="${path}">${hint}</small>`,
    row.cause && markup`<small class="cause">${causeInWords(row)}</small>`,
  ];
  return markup`<th scope="row">${pill(STATUS_TONES[status], '')}<a href="#${id}">${name}</a>${tags}</th>`;
}

/** Targets against probes and against hosts, worst first. */
export function grid(rows: LinkedRow[]): Markup {
  const withActors = hasActors(rows);
  const headlines = new Map(headlineCalls(withActors));
  const probes = [...new Set(rows.flatMap((row) => [...row.probes.keys()]))].filter((probe) => !headlines.has(probe));
  const isCited = (tone: Tone | undefined) => SEVERITIES.some((severity) => severity === tone);
  const others = probes.filter((probe) => rows.some((row) => isCited(row.probes.get(probe))));
  const hosts = [...new Set(rows.flatMap((row) => [...row.hosts.keys()]))];
  const hasTokens = rows.some(({ tokens }) => tokens !== undefined);
  const sorted = rows.toSorted(worstFirst);
  const hints = namesakeHints(sorted);
  // A search for what every row shares would find them all.
  const ownNames = distinctParts(sorted.map(({ name }) => name));
  const ownPaths = distinctParts(
    sorted.map(({ path = '' }) => path.replace(/(^|\/)(\.actor\/[^/]*|input_schema\.json)$/i, '')),
  );
  const headlineClass = (id: string) => (id === MINIMAL_CALL ? 'verdict' : 'headline');

  function line(row: LinkedRow, at: number): Markup {
    const { status, marks, endings, tokens } = row;
    const headlineCells = Array.from(headlines.keys(), (id) => {
      const ending = endings[id];
      return markup`<td class="${headlineClass(id)}">${ending && pill(toneIn(row, TONES[ending.tone]), ending.label)}</td>`;
    });
    const code =
      row.kind === 'actor' &&
      (marks.includes('code-unchecked') ? pill('plain', 'not checked') : pill(toneIn(row, 'clean'), 'checked'));
    const counts = SEVERITIES.map(
      (severity) => `<td class="n${row[severity] > 0 ? ` ${severity}` : ''}">${row[severity]}</td>`,
    );
    return markup`<tr data-result="${[status, ...marks].join(' ')}" data-rule="${[...row.rules.keys()].join(' ')}" data-host="${row.affectedHosts.join(' ')}" data-words="${ownNames[at] || row.name} ${ownPaths[at]}">
      ${nameCell(row, hints[at])}${new Markup(counts.join(''))}
      ${hasTokens && markup`<td class="n">${tokens !== undefined && `~${figure(tokens)}`}</td>`}
      ${headlineCells}${withActors && markup`<td class="headline">${code}</td>`}
      ${new Markup(others.map((probe) => square(row, probe)).join(''))}
      ${hosts.map((host) => hostCell(row, host))}</tr>\n`;
  }

  const noun = capitalized(nounFor(rows));
  const affected = (host: string) => figure(rows.filter(({ affectedHosts }) => affectedHosts.includes(host)).length);
  return markup`<section id="grid"><header><h2 tabindex="-1">${noun}s</h2><output aria-live="polite"></output></header>
    ${controls(rows, hosts)}
    <div class="card scroller"><table><thead><tr>
      ${heading('name', noun, 'name')}${SEVERITIES.map((severity) => heading(severity, `${severity}s`, 'n tall'))}
      ${hasTokens && heading('tokens', 'tokens, est.', 'n tall')}
      ${Array.from(headlines, ([id, title]) => heading(`probe:${id}`, title, `probe ${headlineClass(id)}`, probeSummary(id)))}
      ${withActors && heading('code', 'Code', 'probe headline')}
      ${others.map((probe) => heading(`probe:${probe}`, probe, 'probe tall', probeSummary(probe)))}
      ${hosts.map((host) => heading(`host:${host}`, markup`${host}<small>${affected(host)} affected</small>`, 'host'))}
    </tr></thead><tbody>${sorted.map(line)}</tbody></table>
    <p id="nothing" hidden>Nothing matches. <a href="#">Clear the filters</a></p></div>
    <button id="more" hidden>Show more</button>${LEGEND}${probeNotes([...headlines.keys(), ...probes], headlines)}
    ${hasTokens && markup`<p class="legend">Token counts (~) are estimates.</p>`}</section>`;
}
