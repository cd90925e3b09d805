import { type Finding, SEVERITIES, type Severity, type Summary, type TargetReport } from '../contracts/report.js';
import { formatLocation } from '../json/document.js';
import { printableLine } from '../text/escape.js';
import { cell, paragraph } from '../text/layout.js';
import { plural } from '../text/words.js';
import { evidenceLines } from './evidence.js';
import { colorsFor, type Format } from './format.js';
import { endingOf, totalsInWords } from './wording.js';

const PROBE_COLUMNS = [
  { id: 'prefill', heading: 'Daily test' },
  { id: 'empty', heading: 'Agent {}' },
  { id: 'minimal', heading: 'Minimal' },
];
const PROBE_WIDTH = 12;
const COUNT_WIDTH = 5;

/** Findings with one rule and one piece of advice, which is printed once for them all. */
interface Group extends Pick<Finding, 'severity' | 'rule' | 'advice'> {
  entries: string[];
}

/** The terminal view: a row for each target, then the findings worst first, then the totals. */
export const table: Format = (options) => {
  const { width = 80, verbose } = options;
  const { bold, dim, red, yellow, cyan, green } = colorsFor(options);
  const tones = { good: green, bad: red, neutral: dim };
  const paints: Record<Severity, (text: string) => string> = { error: red, warning: yellow, note: cyan };
  const nameWidth = Math.min(60, width - PROBE_WIDTH * PROBE_COLUMNS.length - COUNT_WIDTH * 2 - 1);
  const groups = new Map<string, Group>();
  const undetermined: string[] = [];
  const fixed: string[] = [];

  function row(target: TargetReport): string {
    const endings = PROBE_COLUMNS.map(({ id }) => {
      const call = target.calls.find((candidate) => candidate.id === id);
      const { label, tone } = call ? endingOf(call, target) : { label: '-', tone: 'neutral' as const };
      return tones[tone](label.padEnd(PROBE_WIDTH));
    });
    const counts = (['error', 'warning'] as const).map((severity) => {
      const count = target.findings.filter((finding) => finding.severity === severity).length;
      return (count > 0 ? paints[severity] : dim)(String(count).padStart(COUNT_WIDTH));
    });
    return `${cell(target.name, nameWidth)} ${endings.join('')}${counts.join('')}\n`;
  }

  function entry(target: TargetReport, { location, message, call: id }: Finding): string {
    // The place is never wrapped, so that a terminal can still open it.
    const place = location ? `  ${dim(printableLine(formatLocation(location)))}\n` : '';
    const call = target.calls.find((candidate) => candidate.observed && candidate.id === id);
    const evidence = (call ? evidenceLines(call) : []).map((line) => dim(paragraph(line, width, '      ')));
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

  return {
    begin() {
      const headings = PROBE_COLUMNS.map(({ heading }) => heading.padEnd(PROBE_WIDTH)).join('');
      return `${bold(`${cell('Target', nameWidth)} ${headings}${'Err'.padStart(COUNT_WIDTH)}${'Warn'.padStart(COUNT_WIDTH)}`)}\n`;
    },
    target(target) {
      for (const finding of target.findings) {
        const { severity, rule, advice, baseline } = finding;
        if (!verbose && (severity === 'note' || baseline === 'known')) continue;
        const key = severity + rule + advice;
        const group = groups.get(key) ?? { severity, rule, advice, entries: [] };
        group.entries.push(entry(target, finding));
        groups.set(key, group);
      }
      if (target.undetermined) undetermined.push(paragraph(`${target.name}: ${target.undetermined}`, width, '  '));
      for (const { rule, field } of target.fixed ?? [])
        fixed.push(paragraph(`${target.name}: ${rule}${field ? ` on "${field}"` : ''}`, width, '  '));
      return row(target);
    },
    end(summary) {
      const worstFirst = [...groups.values()].sort(
        (a, b) =>
          SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
          (a.rule < b.rule ? -1 : Number(a.rule > b.rule)),
      );
      return (
        worstFirst.map(groupText).join('') +
        section('Could not tell', undetermined) +
        section('Fixed since the baseline', fixed) +
        totals(summary)
      );
    },
  };
};
