import { SEVERITIES, type Severity } from '../../core/report.js';
import { printableLine } from '../../text/escape.js';
import { clipToWidth } from '../../text/layout.js';
import { plural } from '../../text/words.js';
import { generalNoteInWords } from '../answer.js';
import { ruleSummary } from '../rule-summary.js';
import type { Entry } from './piece.js';
import { groupBy, type Labelled, type Screen } from './screen.js';

type Listed = Entry & { target: Labelled };
type Group = [Listed, ...Listed[]];

export interface Detail {
  /** How many findings of each rule are shown. With none, the rule's summary is. */
  examples: Record<Severity, number>;
  /** Whether each comes with its source lines and with what was seen of its call. */
  evidence: boolean;
  /** The severities whose examples are cut to two lines, and have no place and no fix. */
  clipped: readonly Severity[];
}

function excerptText({ width, dim }: Screen, { excerpt }: Entry): string {
  const digits = String(excerpt.at(-1)?.number).length;
  const indent = Math.min(...excerpt.map(({ text }) => /\S/.exec(text)?.index ?? Infinity));
  const lines = excerpt.map(({ number, text, isMarked }) => {
    const line = `    ${isMarked ? '>' : ' '} ${String(number).padStart(digits)} | ${text.slice(indent)}`;
    const shown = clipToWidth(line.trimEnd(), width);
    return `${isMarked ? shown : dim(shown)}\n`;
  });
  return lines.join('');
}

function entryText(screen: Screen, entry: Listed, { evidence }: Detail): string {
  const { wrap, dim } = screen;
  // The place is never wrapped, so that a terminal can still open it.
  const place = entry.place ? `  ${dim(printableLine(entry.place))}\n` : '';
  const message = wrap(`${entry.target.name}: ${entry.message}`, place ? '    ' : '  ');
  if (!evidence) return place + message;
  const facts = entry.evidence.map((line) => dim(wrap(line, '      ')));
  const replay = entry.replay ? `      ${dim('replay:')} ${printableLine(entry.replay)}\n` : '';
  return place + message + excerptText(screen, entry) + facts.join('') + replay;
}

function clippedText({ wrap, width }: Screen, { target, message }: Listed): string {
  const [first, ...rest] = wrap(`${target.name}: ${message}`, '    ').trim().split('\n    ');
  return `  ${first}\n${rest.length > 0 ? `${clipToWidth(`    ${rest.join(' ')}`, width)}\n` : ''}`;
}

/** One from each target before a second from any, so that a few examples show more than the worst target. */
function examplesOf(group: Group, most: number): Listed[] {
  if (group.length <= most) return group;
  const firsts = new Set(groupBy(group, ({ target }) => target.label).map(([first]) => first));
  return [...firsts, ...group.filter((entry) => !firsts.has(entry))].slice(0, most);
}

const targetsIn = (group: Group) => new Set(group.map(({ target }) => target)).size;

function groupText(screen: Screen, group: Group, detail: Detail): string {
  const { bold, dim, red, yellow, cyan, green, wrap, noun, targets } = screen;
  const [{ severity, rule }] = group;
  const paint = { error: red, warning: yellow, note: cyan }[severity];
  const count = targets.length > 1 ? `${group.length} in ${plural(targetsIn(group), noun)}` : group.length;
  const shown = examplesOf(group, detail.examples[severity]);
  const cut = shown.length > 0 && shown.length < group.length ? `, ${shown.length} shown` : '';
  const heading = `${paint(bold(severity))} ${bold(rule)} ${dim(`(${count}${cut})`)}\n`;
  if (shown.length === 0) return heading + wrap(ruleSummary(rule), '  ');
  if (detail.clipped.includes(severity)) return heading + shown.map((entry) => clippedText(screen, entry)).join('');
  const byAdvice = groupBy(shown, ({ advice }) => advice).map(
    (entries) =>
      entries.map((entry) => entryText(screen, entry, detail)).join('') +
      green(wrap(`Fix: ${entries[0].advice}`, '  ')),
  );
  return heading + byAdvice.join('');
}

/** A group for each rule and severity. The worst severity is first, and within it the rule that affects the most targets. */
export function groupFindings({ targets }: Screen): Group[] {
  const listed = targets.flatMap((target) => target.entries.map((entry) => ({ ...entry, target })));
  const rank = ([{ severity }]: Group) => SEVERITIES.indexOf(severity);
  return groupBy(listed, ({ severity, rule }) => `${severity} ${rule}`).sort(
    (a, b) => rank(a) - rank(b) || targetsIn(b) - targetsIn(a),
  );
}

export function findingsText(screen: Screen, groups: Group[], detail: Detail): string {
  const texts = groups.map((group, at) => {
    // The first rule is the one to mend first, so it always has its place and its fix.
    const own: Detail = at === 0 ? { ...detail, clipped: [] } : detail;
    return { text: groupText(screen, group, own), isClipped: own.clipped.includes(group[0].severity) };
  });
  const gapBefore = (at: number) => (at === 0 || (texts[at - 1]?.isClipped && texts[at]?.isClipped) ? '' : '\n');
  return texts.map(({ text }, at) => gapBefore(at) + text).join('');
}

export function notesText({ targets, wrap, dim }: Screen): string {
  const byRule = groupBy(
    targets.flatMap(({ notes }) => notes),
    (rule) => rule,
  ).sort((a, b) => b.length - a.length);
  const counts = byRule.map((rules) => `${rules[0]} (${rules.length})`);
  const general = targets.flatMap(({ generalNote }) => generalNote ?? []);
  const sentences = [
    counts.length > 0 && `Notes, which --verbose lists: ${counts.join(', ')}.`,
    general[0] !== undefined && `note ${general[0]}: ${generalNoteInWords(general[0], general.length)}`,
  ];
  return sentences.map((sentence) => (sentence ? dim(wrap(sentence)) : '')).join('');
}
