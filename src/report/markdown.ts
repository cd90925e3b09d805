import { type Finding, SEVERITIES, type Severity, type TargetReport } from '../core/report.js';
import { formatLocation } from '../json/document.js';
import { answerInWords, generalNoteInWords, hasActors, modelInWords, restInWords, totalsInWords } from './answer.js';
import { reasonCodeUnchecked, reasonUnchecked, shortenedInWords, unclearCalls } from './coverage.js';
import { citedCall, evidenceLines, observedCalls, observedInBrief } from './evidence.js';
import type { Format, FormatOptions } from './format.js';
import { isListed } from './listed.js';
import { code, codeCell, prose } from './markdown-text.js';
import {
  type Digest,
  digestOf,
  headlineCalls,
  isGeneralNote,
  STATUS_LABELS,
  type Status,
  worstFirst,
} from './target-status.js';
import { hostVerdict } from './wording.js';

/** GitHub refuses a comment of over 65,536 characters. */
const MOST_CHARACTERS = 60_000;
const MOST_ROWS = 30;
const MOST_ENTRIES = 15;
const MARKS: Record<Status, string> = { fails: '❌', error: '❗', undetermined: '❔', warning: '⚠️', clean: '✅' };

/** A list that keeps only its first entries, and counts the rest. */
class Section {
  private entries = '';
  private count = 0;

  constructor(
    private readonly title: string,
    private readonly ending = '',
  ) {}

  add(entry: string): void {
    if (this.count++ < MOST_ENTRIES) this.entries += `- ${entry}\n`;
  }

  get text(): string {
    const more = this.count > MOST_ENTRIES ? `- and ${this.count - MOST_ENTRIES} more\n` : '';
    return this.count > 0 ? `\n### ${this.title} (${this.count})\n\n${this.entries}${more}${this.ending}` : '';
  }
}

/** The lists that follow the findings, in order. */
const LISTS = {
  unchecked: 'Could not tell',
  code: 'Code not checked',
  shortened: 'Shortened plans',
  fixed: 'Fixed',
  ignored: 'Ignored by the config',
  made: 'Calls made',
};

interface Row extends Digest {
  isCodeChecked: boolean;
  generalNote?: string;
  hosts: { host: string; cell: string }[];
  tokens?: number;
}

interface Piece {
  row: Row;
  findings: (Pick<Finding, 'severity' | 'rule' | 'advice'> & { text: string })[];
  lists: Record<keyof typeof LISTS, string[]>;
}

const estimate = (tokens: number | undefined) => (tokens === undefined ? '' : `~${tokens}`);

function tableOf(head: string[], rows: string[][]): string {
  const lines = [head, head.map(() => '---'), ...rows.slice(0, MOST_ROWS)].map((cells) => `| ${cells.join(' | ')} |\n`);
  const more = rows.length > MOST_ROWS ? `\nAnd ${rows.length - MOST_ROWS} more, none of them worse.\n` : '';
  return rows.length > 0 ? `\n${lines.join('')}${more}` : '';
}

function entry(target: TargetReport, finding: Finding): string {
  const { baseline, message, location } = finding;
  const evidence = evidenceLines(citedCall(target, finding))
    .map((line) => `\n  - ${code(line)}`)
    .join('');
  const place = location ? ` ${code(formatLocation(location))}` : '';
  return `${baseline ? `**${baseline}** ` : ''}${code(target.name)}: ${prose(message)}${place}${evidence}`;
}

function pieceOf(target: TargetReport, options: FormatOptions): Piece {
  const { findings, tokens, callsLeftOut, fixed = [], ignored = [] } = target;
  const about = (text: string) => `${code(target.name)}: ${prose(text)}`;
  const [unchecked, codeUnchecked] = [reasonUnchecked(target), reasonCodeUnchecked(target)];
  const hosts = (target.hosts ?? []).map((view) => ({
    host: view.host,
    cell: view.verdict === 'rejects' ? '**rejects**' : `${hostVerdict(target, view)} ${estimate(view.tokens)}`,
  }));
  const generalNote = options.rules ? undefined : findings.find(isGeneralNote)?.rule;
  return {
    row: { ...digestOf(target), isCodeChecked: !codeUnchecked, generalNote, hosts, tokens },
    findings: findings
      .filter((finding) => isListed(finding, options))
      .map((finding) => ({
        severity: finding.severity,
        rule: finding.rule,
        advice: finding.advice,
        text: entry(target, finding),
      })),
    lists: {
      unchecked: unchecked
        ? [about(unchecked.text)]
        : unclearCalls(target).map(({ calls, text }) => about(`${calls}: ${text}`)),
      code: codeUnchecked ? [about(codeUnchecked.text)] : [],
      shortened: callsLeftOut ? [about(shortenedInWords(callsLeftOut))] : [],
      fixed: fixed.map(({ rule, message }) => `${code(rule)} in ${about(message)}`),
      ignored: ignored.map(
        ({ rule, message, reason }) => `${code(rule)} in ${about(message)} **Reason:** ${prose(reason)}`,
      ),
      made: observedCalls(target).map((call) => `${code(call.id)} to ${about(observedInBrief(call))}`),
    },
  };
}

function targetTable(rows: Row[]): string {
  const withActors = hasActors(rows);
  const calls = headlineCalls(withActors);
  const cellsOf = ({ name, kind, status, cause, endings, isCodeChecked, error, warning }: Row) => [
    codeCell(name),
    `${MARKS[status]} ${STATUS_LABELS[status]}`,
    cause ? codeCell(cause.rule) : '',
    ...calls.map(([id]) => (endings[id]?.tone === 'bad' ? `**${endings[id].label}**` : (endings[id]?.label ?? '-'))),
    ...(withActors ? [kind !== 'actor' ? '-' : isCodeChecked ? 'checked' : 'not checked'] : []),
    `${error}`,
    `${warning}`,
  ];
  const headings = [...calls.map(([, heading]) => heading), ...(withActors ? ['Code'] : [])];
  return tableOf(['Target', 'Result', 'Main cause', ...headings, 'Errors', 'Warnings'], rows.map(cellsOf));
}

function hostTable(rows: Row[]): string {
  const assessed = rows.filter(({ hosts }) => hosts.length > 0);
  const table = tableOf(
    ['Tool', 'Listing', ...(assessed[0]?.hosts ?? []).map(({ host }) => codeCell(host))],
    assessed.map(({ name, tokens, hosts }) => [codeCell(name), estimate(tokens), ...hosts.map(({ cell }) => cell)]),
  );
  return table && `\n### Agent hosts\n\nThe numbers are tokens, estimated.\n${table}`;
}

/** A summary that fits a comment on a pull request: the worst first, and the rest counted. */
export const markdown: Format<Piece> = (options) => {
  const rows: Row[] = [];
  const groups: Record<Severity, Map<string, Section>> = { error: new Map(), warning: new Map(), note: new Map() };
  const lists = Object.entries(LISTS).map(([key, title]) => ({
    key: key as keyof typeof LISTS,
    section: new Section(title),
  }));

  return {
    prepare: (target) => pieceOf(target, options),
    add(piece) {
      rows.push(piece.row);
      for (const { severity, rule, advice, text } of piece.findings) {
        const group =
          groups[severity].get(rule + advice) ??
          new Section(`${severity} ${code(rule)}`, `\n**Fix:** ${prose(advice)}\n`);
        groups[severity].set(rule + advice, group);
        group.add(text);
      }
      for (const { key, section } of lists) for (const text of piece.lists[key]) section.add(text);
      return '';
    },
    end(summary) {
      rows.sort(worstFirst);
      const general = rows.flatMap(({ generalNote }) => generalNote ?? []);
      const blocks = [
        targetTable(rows),
        hostTable(rows),
        ...SEVERITIES.flatMap((severity) => [...groups[severity].values()].map((group) => group.text)),
        ...lists.map(({ section }) => section.text),
        general[0] ? `\n${code(general[0])}: ${generalNoteInWords(general[0], general.length)}\n` : '',
      ];
      const totals = [
        restInWords(rows, options),
        ...totalsInWords(summary, rows, options),
        hasActors(rows) && modelInWords(options),
      ];
      let text = `## firstcall: ${prose(answerInWords(rows, options))}\n\n${totals.filter(Boolean).join(' ')}\n`;
      for (const block of blocks) {
        if (text.length + block.length > MOST_CHARACTERS)
          return `${text}\nThe rest does not fit here. \`--out\` writes the whole report.\n`;
        text += block;
      }
      return text;
    },
  };
};
