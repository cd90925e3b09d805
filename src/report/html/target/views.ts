import type { HostView, TargetReport } from '../../../core/report.js';
import { isObject } from '../../../json/values.js';
import { quote } from '../../../text/words.js';
import { type FieldView, fieldViews } from '../../field-views.js';
import { type Content, type Markup, markup } from '../../markup.js';
import { hostVerdict, tokensInWords } from '../../wording.js';
import { bullets, HOST_TONES, pill, textOf } from '../parts.js';
import type { TargetData } from './data.js';
import { formCell } from './form-view.js';

/** The view before any host has touched it. */
const LISTING = 'listing';
const LONGEST_KEYWORD = 130;

/** One cell for each different look. The page shows the one that belongs to the chosen host. */
function variants(looks: [view: string, look: Markup][]): Content {
  const distinct = new Map<string, { look: Markup; views: string[] }>();
  for (const [view, look] of looks) {
    distinct.set(look.text, { look, views: [...(distinct.get(look.text)?.views ?? []), view] });
  }
  return Array.from(
    distinct.values(),
    ({ look, views }, at) =>
      markup`<div class="agent" data-views="${views.join(' ')}"${at > 0 && ' hidden'}>${look}</div>`,
  );
}

function keywordLine([keyword, value]: [string, unknown]): Content {
  if (value === undefined) return false;
  const brief = quote(value, LONGEST_KEYWORD);
  return brief.endsWith('…')
    ? markup`<details><summary><code>${keyword}: ${quote(value, 50)}</code></summary><pre>${quote(value, 1500)}</pre></details>`
    : markup`<pre>${keyword}: ${brief}</pre>`;
}

function fieldLook(view: FieldView | undefined): Markup {
  if (view?.shown === undefined) return markup`<p class="none">Not shown.</p>${bullets('lost', view?.losses ?? [])}`;
  const { name, shown, isShownRequired, losses } = view;
  const { title: _title, type, description, ...keywords } = isObject(shown) ? shown : { schema: shown };
  const types = [type ?? 'any'].flat().map(textOf).join(' or ');
  return markup`<h4><code>${name}</code> <small>${types}, ${isShownRequired ? 'required' : 'optional'}</small></h4>
    <p>${textOf(description)}</p>${Object.entries(keywords).map(keywordLine)}${bullets('lost', losses)}`;
}

function toolLook(target: TargetReport, host: HostView | undefined): Markup {
  const { tool, tokens } = host ?? target;
  const losses = (host?.losses ?? [])
    .filter(({ field }) => !tool || field === undefined)
    .map(({ field, what }) => (field === undefined ? what : `${field}: ${what}`));
  const verdict = host && pill(HOST_TONES[hostVerdict(target, host)], `${host.host} ${hostVerdict(target, host)}`);
  return markup`<h4>${tool && markup`<code>${textOf(tool.name)}</code> `}${verdict} <small>${tokens !== undefined && tokensInWords(tokens)}</small></h4>
    <p>${tool ? textOf(tool.description) : 'Its model never gets this tool.'}</p>${bullets('lost', losses)}`;
}

function hostSwitch(target: TargetReport): Content {
  const { hosts = [] } = target;
  const buttons = hosts.map(
    (view) =>
      markup`<button data-view="${view.host}" aria-pressed="false">${pill(HOST_TONES[hostVerdict(target, view)], '')}${view.host}</button>`,
  );
  return (
    hosts.length > 0 &&
    markup`<div class="switcher scripted" role="group" aria-label="Agent host">
      <button data-view="${LISTING}" aria-pressed="true">As listed</button>${buttons}</div>`
  );
}

/** The form's view beside the agent's, field by field. */
export function viewsSection({ target, losses, cuts }: TargetData, id: string): Content {
  const { tool, hosts = [], findings } = target;
  if (!tool) return false;
  const isActor = target.kind === 'actor';
  const views = [undefined, ...hosts].map((host) => ({
    view: host?.host ?? LISTING,
    host,
    byName: new Map(fieldViews(target, losses, host).map((field) => [field.name, field])),
  }));

  const rows = [...new Set(views.flatMap(({ byName }) => [...byName.keys()]))].map((name) => {
    const field = views[0]?.byName.get(name)?.field;
    const seen = views.map(({ view, byName }): [string, FieldView | undefined] => [view, byName.get(name)]);
    const links = findings
      .filter((finding) => field && finding.field === field.name && finding.severity !== 'note' && !finding.host)
      .map(({ rule, severity }) => {
        const query = new URLSearchParams({ rule, field: field?.name ?? '' });
        return markup`<a href="#${id}?${query.toString()}">${pill(severity, rule)}</a>`;
      });
    const form = field
      ? formCell(field, seen, isActor, cuts[target.fields.indexOf(field)] ?? null)
      : markup`<div class="form"><p class="none">Added on the way to the agent.</p></div>`;
    const footer = field && markup`<footer><small>A ${field.kind}: ${field.because}.</small>${links}</footer>`;
    return markup`<div class="pair">${form}${variants(seen.map(([view, look]) => [view, fieldLook(look)]))}${footer}</div>`;
  });

  return markup`<section data-part="views">
    <header><h3>${isActor ? 'The form and the agent' : 'The listing and the agent'}</h3>${hostSwitch(target)}</header>
    <div class="card">
      <div class="pair heads"><div>${isActor ? 'A person sees' : 'The server declares'}</div><div>The agent is shown</div></div>
      <div class="pair"><div class="form"><h4>${textOf(tool.inputSchema?.title) || target.name}</h4>
        <p class="none">${rows.length === 0 ? 'It takes no arguments.' : markup`<mark>Marked</mark> parts do not reach the agent.`}</p></div>
        ${variants(views.map(({ view, host }) => [view, toolLook(target, host)]))}</div>
      ${rows}</div></section>`;
}
