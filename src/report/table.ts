import {
  type Finding,
  type HostView,
  SEVERITIES,
  type Severity,
  type Summary,
  type TargetReport,
} from '../core/report.js';
import { formatLocation } from '../json/document.js';
import { withoutSecretDefaults } from '../secrets/report.js';
import { printableLine } from '../text/escape.js';
import { cell, paragraph } from '../text/layout.js';
import { plural } from '../text/words.js';
import { evidenceLines, observedCalls, observedInBrief } from './evidence.js';
import { colorsFor, type Format, inSteps } from './format.js';
import { callDoubts, citedCall, HEADLINE_CALLS, headlineEndings, tokensInWords } from './target-status.js';
import { totalsInWords } from './wording.js';

const PROBE_WIDTH = 12;
const COUNT_WIDTH = 5;
const HOST_WIDTH = 15;
/** The indent and the longest label, so that an input, a row or a log takes one line. */
const EVIDENCE_MARGIN = 18;

/** Findings with one rule and one piece of advice, which is printed once for them all. */
interface Group extends Pick<Finding, 'severity' | 'rule' | 'advice'> {
  entries: string[];
}

type HostTotals = Record<HostView['verdict'] | 'tokens', number>;

const hostLine = ([host, { passes, hides, rejects, tokens }]: [string, HostTotals]) =>
  `  ${host.padEnd(HOST_WIDTH)}passes ${passes}, hides part of ${hides}, rejects ${rejects}; ${tokensInWords(tokens)}\n`;

/** The terminal view: a row for each target, then the findings worst first, then the totals. */
export const table: Format = (options) => {
  const { width = 80, verbose } = options;
  const { bold, dim, red, yellow, cyan, green } = colorsFor(options);
  const tones = { good: green, bad: red, neutral: dim };
  const paints: Record<Severity, (text: string) => string> = { error: red, warning: yellow, note: cyan };
  const nameWidth = Math.min(60, width - PROBE_WIDTH * HEADLINE_CALLS.size - COUNT_WIDTH * 2 - 1);
  const groups = new Map<string, Group>();
  const undetermined: string[] = [];
  const fixed: string[] = [];
  const made: string[] = [];
  const hosts = new Map<string, HostTotals>();

  function row(target: TargetReport): string {
    const byId = headlineEndings(target);
    const endings = Array.from(HEADLINE_CALLS.keys(), (id) => {
      const { label, tone } = byId.get(id) ?? { label: '-', tone: 'neutral' };
      return tones[tone](label.padEnd(PROBE_WIDTH));
    });
    const counts = (['error', 'warning'] as const).map((severity) => {
      const count = target.findings.filter((finding) => finding.severity === severity).length;
      return (count > 0 ? paints[severity] : dim)(String(count).padStart(COUNT_WIDTH));
    });
    return `${cell(target.name, nameWidth)} ${endings.join('')}${counts.join('')}\n`;
  }

  function entry(target: TargetReport, finding: Finding): string {
    const { location, message } = finding;
    // The place is never wrapped, so that a terminal can still open it.
    const place = location ? `  ${dim(printableLine(formatLocation(location)))}\n` : '';
    const evidence = evidenceLines(citedCall(target, finding), verbose ? undefined : width - EVIDENCE_MARGIN).map(
      (line) => dim(paragraph(line, width, '      ')),
    );
    return place + paragraph(`${target.name}: ${message}`, width, place ? '    ' : '  ') + evidence.join('');
  }

  function groupText({ severity, rule, advice, entries }: Group): string {
    const heading = `${paints[severity](bold(severity))} ${bold(rule)} ${dim(`(${entries.length})`)}`;
    return `\n${heading}\n${entries.join('')}${green(paragraph(`Fix: ${advice}`, width, '  '))}`;
  }

  const section = (title: string, entries: string[]) =>
    entries.length > 0 ? `\n${bold(title)}\n${entries.join('')}` : '';

  function totals(summary: Summary): string {
    const hints = [
      groups.size > 0 && '`firstcall explain <rule>` says more.',
      !verbose && summary.notes > 0 && `--verbose lists the ${plural(summary.notes, 'note')}.`,
    ].filter(Boolean);
    const sentences = totalsInWords(summary).map((sentence) => paragraph(sentence, width));
    return `\n${sentences.join('')}${hints.length > 0 ? dim(paragraph(hints.join(' '), width)) : ''}`;
  }

  function prepare(given: TargetReport) {
    const target = withoutSecretDefaults(given);
    const { name } = target;
    const line = (text: string, indent = '  ') => paragraph(text, width, indent);
    const isListed = ({ severity, baseline }: Finding) => verbose || (severity !== 'note' && baseline !== 'known');
    const calls = (verbose ? observedCalls(target) : []).map((call) =>
      line(`${call.id}: ${observedInBrief(call)}`, '    '),
    );
    return {
      row: row(target),
      findings: target.findings.filter(isListed).map((finding) => {
        const { severity, rule, advice } = finding;
        return { severity, rule, advice, text: entry(target, finding) };
      }),
      undetermined: [
        ...(target.undetermined ? [line(`${name}: ${target.undetermined}`)] : []),
        ...callDoubts(target).map((doubt) => line(`${name} ${doubt}`)),
      ],
      fixed: (target.fixed ?? []).map(({ rule, field }) => line(`${name}: ${rule}${field ? ` on "${field}"` : ''}`)),
      made: calls.length > 0 ? [line(name), ...calls] : [],
      hosts: (target.hosts ?? []).map(({ host, verdict, tokens = 0 }) => ({ host, verdict, tokens })),
    };
  }

  function add(piece: ReturnType<typeof prepare>): string {
    for (const { severity, rule, advice, text } of piece.findings) {
      const key = severity + rule + advice;
      const group = groups.get(key) ?? { severity, rule, advice, entries: [] };
      group.entries.push(text);
      groups.set(key, group);
    }
    undetermined.push(...piece.undetermined);
    fixed.push(...piece.fixed);
    made.push(...piece.made);
    for (const { host, verdict, tokens } of piece.hosts) {
      const sums = hosts.get(host) ?? { passes: 0, hides: 0, rejects: 0, tokens: 0 };
      hosts.set(host, { ...sums, [verdict]: sums[verdict] + 1, tokens: sums.tokens + tokens });
    }
    return piece.row;
  }

  return {
    begin() {
      const headings = Array.from(HEADLINE_CALLS.values(), (heading) => heading.padEnd(PROBE_WIDTH)).join('');
      return `${bold(`${cell('Target', nameWidth)} ${headings}${'Err'.padStart(COUNT_WIDTH)}${'Warn'.padStart(COUNT_WIDTH)}`)}\n`;
    },
    ...inSteps({ prepare, add }),
    end(summary) {
      const worstFirst = [...groups.values()].sort(
        (a, b) =>
          SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
          (a.rule < b.rule ? -1 : Number(a.rule > b.rule)),
      );
      return (
        worstFirst.map(groupText).join('') +
        section('Calls made', made) +
        section('Agent hosts', Array.from(hosts, hostLine)) +
        section('Could not tell', undetermined) +
        section('Fixed since the baseline', fixed) +
        totals(summary)
      );
    },
  };
};
