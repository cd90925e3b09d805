import { keptDescription } from '../../apify/listed-field.js';
import type { Field, TargetReport } from '../../core/report.js';
import { formatLocation } from '../../json/document.js';
import type { Tool } from '../../json/schema.js';
import { lostInListing } from '../agent-view.js';
import { distinctNames } from '../distinct-names.js';
import type { FormatOptions } from '../format.js';
import { isGeneralNote } from '../target-status.js';
import { describeCall } from './describe-call.js';
import type { TargetData } from './target/data.js';

function descriptionCut({ declared, required }: Field): number | null {
  const { text, isCut } = keptDescription(declared, required);
  return isCut ? text.replace(/…$/, '').length - keptDescription({}, required).text.length : null;
}

const shownPart = (tool: Tool | undefined): Tool | undefined =>
  tool && { name: tool.name, description: tool.description, inputSchema: tool.inputSchema };

/** All that the page needs to draw a target. */
export function describeTarget(target: TargetReport, options: FormatOptions): TargetData {
  const distinctKey = distinctNames();
  const findings = target.findings
    .filter((finding) => !isGeneralNote(finding))
    .map((finding) => ({
      ...finding,
      data: undefined,
      key: distinctKey([finding.rule, finding.field, finding.host].filter(Boolean).join('.')),
      place: finding.location && formatLocation(finding.location),
    }));
  const cited = new Set(findings.map(({ call }) => call));

  const hosts = target.hosts?.map((view) => ({ ...view, tool: shownPart(view.tool) }));
  return {
    target: { ...target, tool: shownPart(target.tool), hosts, calls: [], findings },
    calls: target.calls.map((call) => describeCall(target, call, cited.has(call.id), options)),
    losses: lostInListing(target),
    cuts: target.fields.map((field) => (target.kind === 'actor' ? descriptionCut(field) : null)),
    folder: options.invocation?.folder,
  };
}
