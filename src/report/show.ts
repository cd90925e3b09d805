import type { Finding, HostView, TargetReport } from '../core/report.js';
import { placeOf } from '../hosts/nodes.js';
import { HOSTS, type HostName } from '../hosts/profiles.js';
import type { Schema } from '../json/schema.js';
import { isObject, without } from '../json/values.js';
import { holdsSchemas, type Node, nodesOf, requiredOf } from '../json/walk.js';
import { asSchema } from '../synthesis/flatten.js';
import { drawBoxedTable } from '../text/boxed-table.js';
import { printableLine } from '../text/escape.js';
import { paragraph } from '../text/layout.js';
import { quote } from '../text/words.js';
import { agentView } from './agent-view.js';
import type { FieldView } from './field-views.js';
import { colorsFor, type FormatOptions } from './format.js';

const SAID_ELSEWHERE = ['title', 'description', 'type', 'examples', 'required', '$id', '$schema'];

/** A malformed schema can hold any JSON where text belongs. */
const asText = (value: unknown = '') => (typeof value === 'string' ? value : quote(value));

const typeOf = ({ type }: Schema) => [type ?? 'any'].flat().map(asText).join(' or ');

const keywordsOf = (schema: Schema) =>
  Object.entries(schema)
    .filter(
      ([keyword, value]) => !SAID_ELSEWHERE.includes(keyword) && !(holdsSchemas(keyword) && typeof value === 'object'),
    )
    .map(([keyword, value]) => `${keyword}: ${quote(value, 160)}`);

function innerLine(node: Node): string {
  const { schema, parent, keyword, key } = node;
  const isRequired = keyword === 'properties' && parent && requiredOf(parent.schema).includes(String(key));
  const about = [asText(schema.description), ...keywordsOf(schema)].filter(Boolean).join(' ');
  return `> ${placeOf(node).slice(1, -1)} (${typeOf(schema)}${isRequired ? ', required' : ''}) ${about}`.trimEnd();
}

/** A schema's own words and keywords, then a line for each schema inside it. */
function outline(schema: Schema): string[] {
  const inside = nodesOf(schema).filter(({ parent, literal }) => parent && !literal);
  return [asText(schema.description), ...keywordsOf(schema), ...inside.map(innerLine)].filter(Boolean);
}

function row({ name, field, shown, isShownRequired, losses }: FieldView): string[] {
  const schema = asSchema(shown);
  const about = [
    name,
    shown && `${typeOf(schema)}, ${isShownRequired ? 'required' : 'optional'}`,
    field ? `${field.kind}: ${field.because}` : 'added on the way',
  ];
  const seen = shown ? outline(schema).join('\n') || '(only its name and type)' : '(nothing)';
  return [about.filter(Boolean).join('\n'), seen, losses.map((loss) => `- ${loss}`).join('\n')];
}

const BORDERS_AND_PADDING = 10;

const columnWidths = (width: number) =>
  [0.25, 0.45, 0.3].map((share) => Math.floor((width - BORDERS_AND_PADDING) * share));

function hostLine({ host }: HostView): string {
  const { title, version, isRun } = HOSTS[host as HostName];
  return `In ${title} (${version}; the profile ${isRun ? 'is tested against its code' : 'was read, never run'})`;
}

/** What an agent is shown of a tool, beside what was lost. With a host, as that host's model gets it. */
export function showTool(target: TargetReport, host: HostView | undefined, options: FormatOptions): string {
  const { width = 80 } = options;
  const { bold, dim, red, green, yellow } = colorsFor(options);
  const lines = (texts: string[]) => texts.map((text) => paragraph(text, width)).join('');
  const { tool, tokens } = host ?? target;
  const cost = tokens === undefined ? '' : dim(` (about ${tokens} tokens, estimated)`);
  const heading = `${host ? bold(lines([hostLine(host)])) : ''}${bold(printableLine(tool?.name ?? target.name))}${cost}\n`;

  const isShown = (finding: Finding) =>
    finding.rule === 'token-budget' || (host && finding.host === host.host && finding.severity !== 'note');
  const findings = target.findings.filter(isShown);
  const fix = (advice: string) => green(lines([`Fix: ${advice}`]));
  if (!tool) {
    const reasons = (host?.losses ?? []).map(({ what }) => `${what}.`);
    const fixes = new Set(findings.flatMap((finding) => (finding.host === undefined ? [] : finding.advice)));
    return heading + red(lines(reasons)) + [...fixes].map(fix).join('');
  }

  const lost = (host?.losses ?? []).flatMap(({ field, what }) => (field === undefined ? `Lost: ${what}` : []));
  const root = isObject(tool.inputSchema) ? outline(without(tool.inputSchema, 'properties')) : [];
  const rows = agentView(target, host).map(row);
  return [
    heading,
    lines(asText(tool.description ?? '').split('\n')),
    lines(root.map((line, at) => (at === 0 ? `The schema as a whole: ${line}` : line))),
    red(lines(lost)),
    rows.length > 0
      ? drawBoxedTable({ head: ['Field', 'The agent is shown', 'Lost'], rows, widths: columnWidths(width) })
      : 'It lists no fields.\n',
    ...findings.map(({ message, advice }) => yellow(lines([message])) + fix(advice)),
  ].join('');
}
