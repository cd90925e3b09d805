import { keptDescription } from '../../apify/listed-field.js';
import type { Call, Field, TargetReport } from '../../core/report.js';
import { formatLocation } from '../../json/document.js';
import type { Tool } from '../../json/schema.js';
import { lostInListing } from '../agent-view.js';
import { replayCommand } from '../commands.js';
import { reasonCallUnclear } from '../coverage.js';
import { distinctNames } from '../distinct-names.js';
import { endingOf } from '../endings.js';
import type { FormatOptions } from '../format.js';
import { isGeneralNote } from '../target-status.js';
import { traceStages } from '../trace.js';
import type { CallData, TargetData } from './target/data.js';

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

  function describeCall(call: Call): CallData {
    const { label, tone } = endingOf(call, target);
    const reason = reasonCallUnclear(call)?.text;
    if (!cited.has(call.id) && !call.observed && tone !== 'bad') return { label, tone, reason };
    // A report keeps the values at the later stages only for the calls that a finding cites.
    const stages = traceStages(call, target.fields).filter(
      ({ ending, value, remarks }) => ending !== 'passed' || value || remarks.length > 0,
    );
    return { label, tone, reason, stages, replay: replayCommand(target, call, options) };
  }

  const hosts = target.hosts?.map((view) => ({ ...view, tool: shownPart(view.tool) }));
  return {
    target: { ...target, tool: shownPart(target.tool), hosts, findings },
    calls: target.calls.map(describeCall),
    losses: lostInListing(target),
    cuts: target.fields.map((field) => (target.kind === 'actor' ? descriptionCut(field) : null)),
    folder: options.invocation?.folder,
  };
}
