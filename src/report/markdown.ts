import { type Finding, SEVERITIES, type Severity, type TargetReport } from '../core/report.js';
import { formatLocation } from '../json/document.js';
import { withoutSecretDefaults } from '../secrets/report.js';
import { evidenceLines, observedCalls, observedInBrief } from './evidence.js';
import type { Format } from './format.js';
import { code, codeCell, prose } from './markdown-text.js';
import {
  callDoubts,
  citedCall,
  doubtAbout,
  HEADLINE_CALLS,
  headlineEndings,
  STANDING_LABELS,
  type Standing,
  type Tally,
  tallyOf,
  worstFirst,
} from './target-status.js';
import { totalsInWords } from './wording.js';

/** GitHub refuses a comment of over 65,536 characters. */
const MOST_CHARACTERS = 60_000;
const MOST_ROWS = 30;
const MOST_ENTRIES = 15;
const MARKS: Record<Standing, string> = { error: '❌', undetermined: '❔', warning: '⚠️', clean: '✅' };

/** A list that keeps only its first entries, and counts the rest. */
class Section {
  private entries = '';
  private count = 0;

  constructor(
    private readonly title: string,
    private readonly ending = '',
  ) {}

  add(entry: () => string): void {
    if (this.count++ < MOST_ENTRIES) this.entries += `- ${entry()}\n`;
  }

  get text(): string {
    const more = this.count > MOST_ENTRIES ? `- and ${this.count - MOST_ENTRIES} more\n` : '';
    return this.count > 0 ? `\n### ${this.title} (${this.count})\n\n${this.entries}${more}${this.ending}` : '';
  }
}

type Row = Tally & { probes: string[]; hosts: string[] };

const estimate = (tokens: number | undefined) => (tokens === undefined ? '' : `~${tokens}`);

function rowOf(target: TargetReport): Row {
  const tally = tallyOf(target);
  const name = codeCell(target.name);
  const byId = headlineEndings(target);
  const endings = [...HEADLINE_CALLS.keys()].map((id) => {
    const ending = byId.get(id);
    return ending?.tone === 'bad' ? `**${ending.label}**` : (ending?.label ?? '-');
  });
  const standing = `${MARKS[tally.standing]} ${STANDING_LABELS[tally.standing]}`;
  const verdicts = (target.hosts ?? []).map(({ verdict, tokens }) =>
    verdict === 'rejects' ? '**rejects**' : `${verdict} ${estimate(tokens)}`,
  );
  return {
    ...tally,
    probes: [name, standing, ...endings, `${tally.error}`, `${tally.warning}`],
    hosts: verdicts.length > 0 ? [name, estimate(target.tokens), ...verdicts] : [],
  };
}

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

/** A summary that fits a comment on a pull request: the worst first, and the rest counted. */
export const markdown: Format = ({ verbose }) => {
  const rows: Row[] = [];
  const groups: Record<Severity, Map<string, Section>> = { error: new Map(), warning: new Map(), note: new Map() };
  const undetermined = new Section('Could not tell');
  const fixed = new Section('Fixed since the baseline');
  const ignored = new Section('Ignored by the config');
  const made = new Section('Calls made');
  let hostNames: string[] = [];

  return {
    target(given) {
      const target = withoutSecretDefaults(given);
      rows.push(rowOf(target));
      if (target.hosts?.length) hostNames = target.hosts.map(({ host }) => codeCell(host));
      for (const finding of target.findings) {
        const { severity, rule, advice, baseline } = finding;
        if (!verbose && (severity === 'note' || baseline === 'known')) continue;
        const group =
          groups[severity].get(rule + advice) ??
          new Section(`${severity} ${code(rule)}`, `\n**Fix:** ${prose(advice)}\n`);
        groups[severity].set(rule + advice, group);
        group.add(() => entry(target, finding));
      }
      const about = (text: string) => `${code(target.name)}: ${prose(text)}`;
      const doubt = doubtAbout(target);
      if (doubt) undetermined.add(() => about(doubt));
      for (const text of callDoubts(target)) undetermined.add(() => about(text));
      for (const { rule, message } of target.fixed ?? []) fixed.add(() => `${code(rule)} in ${about(message)}`);
      for (const { rule, message, reason } of target.ignored ?? [])
        ignored.add(() => `${code(rule)} in ${about(message)} **Reason:** ${prose(reason)}`);
      for (const call of observedCalls(target)) made.add(() => `${code(call.id)} to ${about(observedInBrief(call))}`);
      return '';
    },
    end(summary) {
      rows.sort(worstFirst);
      const hostRows = rows.map(({ hosts }) => hosts).filter((cells) => cells.length > 0);
      const hostTable = tableOf(['Tool', 'Listing', ...hostNames], hostRows);
      const blocks = [
        tableOf(
          ['Target', 'Result', ...HEADLINE_CALLS.values(), 'Errors', 'Warnings'],
          rows.map(({ probes }) => probes),
        ),
        hostTable && `\n### Agent hosts\n\nThe numbers are tokens, estimated.\n${hostTable}`,
        undetermined.text,
        ...SEVERITIES.flatMap((severity) => [...groups[severity].values()].map((group) => group.text)),
        fixed.text,
        ignored.text,
        made.text,
      ];
      let text = `## firstcall\n\n${totalsInWords(summary).join(' ')}\n`;
      for (const block of blocks) {
        if (text.length + block.length > MOST_CHARACTERS)
          return `${text}\nThe rest does not fit here. \`--out\` writes the whole report.\n`;
        text += block;
      }
      return text;
    },
  };
};
