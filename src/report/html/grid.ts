import { SEVERITIES, type Summary } from '../../core/report.js';
import { type Content, type Markup, markup } from '../markup.js';
import { HEADLINE_CALLS, STANDING_LABELS, STANDINGS, worstFirst } from '../target-status.js';
import type { GridRow } from './grid-row.js';
import { figure, pill } from './parts.js';
import { PROBE_NOTES } from './probe-notes.js';

const option = (value: string, label = value) => markup`<option value="${value}">${label}</option>`;

function controls(summary: Summary, hasHosts: boolean): Markup {
  const changes = summary.baseline && [option('new', 'New findings'), option('fixed', 'Fixed findings')];
  const columns = markup`<div class="switcher" role="group" aria-label="Columns">
    <button data-columns="" aria-pressed="true">Probes</button><button data-columns="hosts" aria-pressed="false">Agent hosts</button></div>`;
  return markup`<div class="controls scripted" role="search">
    <input name="q" type="search" placeholder="Search names and findings" aria-label="Search names and findings" autocomplete="off">
    <select name="result" aria-label="Result">${option('', 'Any result')}
      ${STANDINGS.map((standing) => option(standing, STANDING_LABELS[standing]))}${changes}</select>
    <select name="rule" aria-label="Rule">${option('', 'Any rule')}
      ${Object.keys(summary.byRule)
        .sort()
        .map((rule) => option(rule))}</select>
    ${hasHosts && columns}</div>`;
}

/** The part of a path that is most likely to tell namesakes apart. */
const folderEnd = (path = '') =>
  path
    .replace(/\/\.actor\/[^/]*$/, '')
    .split('/')
    .slice(-2)
    .join('/');

const heading = (key: string, label: string, kind: string) =>
  markup`<th scope="col" class="${kind}" data-key="${key}"><button title="${PROBE_NOTES.get(key.replace('probe:', ''))}">${label}</button></th>`;

const LEGEND = markup`<p class="legend signs">
  <span><u class="error"></u> error</span><span><u class="warning"></u> warning</span><span><u class="note"></u> note</span>
  <span><u class="clean"></u> no finding</span><span><u class="undetermined"></u> not sent, or could not tell</span></p>`;

function probeNotes(probes: string[]): Markup {
  const notes = probes
    .filter((probe) => PROBE_NOTES.has(probe))
    .map((probe) => markup`<dt>${HEADLINE_CALLS.get(probe) ?? probe}</dt><dd>${PROBE_NOTES.get(probe)}</dd>`);
  return markup`<details class="legend signs"><summary>What each probe sends</summary><dl>${notes}</dl></details>`;
}

/** Targets against probes and against hosts, worst first. */
export function grid(rows: GridRow[], summary: Summary): Markup {
  const probes = [...new Set([...HEADLINE_CALLS.keys(), ...rows.flatMap((row) => [...row.probes.keys()])])];
  const hosts = [...new Set(rows.flatMap((row) => [...row.hosts.keys()]))];
  const hasTokens = rows.some(({ tokens }) => tokens !== undefined);
  const seen = new Set<string>();
  const repeated = new Set<string>();
  for (const { name } of rows) (seen.has(name) ? repeated : seen).add(name);

  function line(row: GridRow): Markup {
    const { id, name, standing, isInDoubt, fresh, fixed, tokens } = row;
    const results = [standing, isInDoubt && 'undetermined', fresh > 0 && 'new', fixed > 0 && 'fixed']
      .filter(Boolean)
      .join(' ');
    const changes: Content = [
      fresh > 0 && markup` <i class="new">${fresh} new</i>`,
      fixed > 0 && markup` <i>${fixed} fixed</i>`,
      isInDoubt && markup` <i>could not tell</i>`,
      repeated.has(name) && markup`<small title="${row.path}">${folderEnd(row.path)}</small>`,
    ];
    return markup`<tr data-result="${results}" data-rule="${row.rules.join(' ')}">
      <th scope="row">${pill(standing, '')}<a href="#${id}">${name}</a>${changes}</th>
      ${SEVERITIES.map((severity) => (row[severity] > 0 ? markup`<td class="n ${severity}">${row[severity]}</td>` : markup`<td class="n">0</td>`))}
      ${hasTokens && markup`<td class="n">${tokens !== undefined && `~${figure(tokens)}`}</td>`}
      ${probes.map((probe) => row.probes.get(probe) ?? markup`<td></td>`)}
      ${hosts.map((host) => row.hosts.get(host) ?? markup`<td class="host"></td>`)}</tr>\n`;
  }

  return markup`<section id="grid"><header><h2>Targets</h2><output aria-live="polite"></output></header>
    ${controls(summary, hosts.length > 0)}
    <div class="card scroller"><table><thead><tr>
      ${heading('name', 'Target', 'name')}${SEVERITIES.map((severity) => heading(severity, `${severity}s`, 'n tall'))}
      ${hasTokens && heading('tokens', 'tokens, est.', 'n tall')}
      ${probes.map((probe) => heading(`probe:${probe}`, HEADLINE_CALLS.get(probe) ?? probe, HEADLINE_CALLS.has(probe) ? 'probe' : 'probe tall'))}
      ${hosts.map((host) => heading(`host:${host}`, host, 'host'))}
    </tr></thead><tbody>${rows.toSorted(worstFirst).map(line)}</tbody></table>
    <p id="nothing" hidden>No target matches. <a href="#">Clear the filters</a></p></div>
    <button id="more" hidden>Show more</button>${LEGEND}${probeNotes(probes)}
    ${hasTokens && markup`<p class="legend">Token counts (~) are estimates.</p>`}</section>`;
}
