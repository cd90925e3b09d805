import type { HostView, TargetReport } from '../contracts/report.js';
import { isObject } from '../json/values.js';
import { printableLine } from '../text/escape.js';
import { paragraph } from '../text/layout.js';
import { quote } from '../text/words.js';
import { agentView, type FieldView } from './agent-view.js';
import { boxedTable } from './boxed-table.js';
import { colorsFor, type FormatOptions } from './format.js';

const SAID_ELSEWHERE = ['title', 'description', 'type', 'examples'];

function row({ name, field, shown, isShownRequired, losses }: FieldView): string[] {
  const schema = isObject(shown) ? shown : {};
  const type = [schema.type ?? 'any'].flat().join(' or ');
  const about = [
    name,
    shown && `${type}, ${isShownRequired ? 'required' : 'optional'}`,
    field ? `${field.kind}: ${field.because}` : 'added on the way',
  ];
  const keywords = Object.entries(schema).filter(([keyword]) => !SAID_ELSEWHERE.includes(keyword));
  const seen = [schema.description, ...keywords.map(([keyword, value]) => `${keyword}: ${quote(value, 160)}`)];
  return [about, shown ? seen : ['(nothing)'], losses.map((loss) => `- ${loss}`)].map((lines) =>
    lines.filter(Boolean).join('\n'),
  );
}

/** What an agent is shown of a tool, beside what was lost. With a host, as that host's model gets it. */
export function showTool(target: TargetReport, host: HostView | undefined, options: FormatOptions): string {
  const { width = 80 } = options;
  const { bold, dim, red } = colorsFor(options);
  const { tool, tokens } = host ?? target;
  const cost = tokens === undefined ? '' : ` (about ${tokens} tokens, estimated)`;
  const heading = `${bold(printableLine(tool?.name ?? target.name))}${dim(`${host ? ` in ${host.host}` : ''}${cost}`)}\n`;
  const wholeToolLosses = (host?.losses ?? []).filter(({ field }) => !tool || field === undefined);
  const lost = wholeToolLosses
    .map(({ field, what }) =>
      red(paragraph(`${tool ? 'Lost' : 'Rejected'}: ${field ? `${field}: ` : ''}${what}`, width)),
    )
    .join('');
  if (!tool) return heading + lost;
  const description = String(tool.description ?? '')
    .split('\n')
    .map((line) => paragraph(line, width))
    .join('');
  const rows = agentView(target, host).map(row);
  return (
    heading +
    description +
    lost +
    (rows.length > 0
      ? boxedTable(['Field', 'The agent is shown', 'Lost'], rows, [5, 9, 6], options)
      : 'It takes no arguments.\n')
  );
}
