import { type Call, type Finding, SEVERITIES } from '../core/report.js';
import type { Examination, Rule } from '../core/rule.js';
import { type Location, locator } from '../json/document.js';
import { rules } from '../rules/index.js';

const RULE_ENTRIES: [string, Rule][] = Object.entries(rules);
const RULES = new Map(RULE_ENTRIES);
const LINES_AROUND = 2;
const LONGEST_LINE = 2000;

export interface Found {
  finding: Finding;
  call?: Call;
  /** The rule holds it for an error, whatever the config makes of it. */
  isError: boolean;
}

function excerptOf(text: string | undefined, { line }: Location): Finding['excerpt'] {
  const firstLine = Math.max(1, line - LINES_AROUND);
  const lines = text?.split(/\r?\n/, line + LINES_AROUND).slice(firstLine - 1);
  // A minified file has no lines worth showing.
  return lines?.every(({ length }) => length <= LONGEST_LINE) ? { firstLine, lines } : undefined;
}

/** What the rules find, worst first, and not yet worded. */
export function applyRules(examination: Examination): Found[] {
  const { target, config, execution } = examination;
  const { source } = target;
  const locate = source && locator(source.document);
  const found: Found[] = [];
  for (const [id, rule] of RULE_ENTRIES) {
    const configured = config.rules?.[id];
    if (configured === 'off' && !execution) continue;
    for (const fault of rule.find(examination)) {
      const { severity = rule.severity, field, host, at, location, call } = fault;
      const path = at ?? (field === undefined ? [] : ['properties', field]);
      const place = location ?? (source && locate?.([...source.at, ...path]));
      const code = location && execution?.sources?.find(({ file }) => file === location.file)?.text;
      const finding: Finding = {
        rule: id,
        severity: configured === 'off' ? severity : (configured ?? severity),
        field,
        host,
        data: fault.data,
        message: '',
        advice: '',
        location: place,
        excerpt: place && excerptOf(rule.showsLines ? source?.document.text : code, place),
        depth: call?.observed && !call.observed.doubt ? execution?.depth : undefined,
        call: call?.id,
      };
      found.push({ finding, call, isError: severity === 'error' });
    }
  }
  return found.sort((a, b) => SEVERITIES.indexOf(a.finding.severity) - SEVERITIES.indexOf(b.finding.severity));
}

/** Fills in the message and the advice of a finding whose secrets are hidden. */
export const word = (finding: Finding): Finding =>
  Object.assign(finding, RULES.get(finding.rule)?.word(finding.data ?? {}));
