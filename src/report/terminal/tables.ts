import { widthOf } from '../../text/layout.js';
import { type Cell, drawTable, fitColumns, GAP } from '../../text/table.js';
import { hasActors } from '../answer.js';
import { causeInWords, DAILY_TEST, headlineCalls, MINIMAL_CALL } from '../target-status.js';
import { capitalized, tokensInWords } from '../wording.js';
import { groupBy, type Labelled, type Screen, section } from './screen.js';

/** The main cause gives way to long names, but keeps room for the longest rule. */
const NARROWEST_CAUSE = 24;
const ENDING_WIDTH = 11;

function endingCell({ green, red, dim }: Screen, { endings }: Labelled, id: string): Cell {
  const { label, tone } = endings[id] ?? { label: '-', tone: 'neutral' };
  return { text: label, paint: { good: green, bad: red, neutral: dim }[tone] };
}

/** A name is never cut. The owner goes where all have the same one and room is short, and after that it wraps. */
function targetTable(screen: Screen, targets: Labelled[], head: string[], cellsOf: (target: Labelled) => Cell[]) {
  const { width, noun, bold } = screen;
  const heading = [capitalized(noun), ...head].map((text) => ({ text, paint: bold }));
  const owner = /^[^/]+\//.exec(targets[0]?.name ?? '')?.[0] ?? '';
  const rowsWithout = (start: string) =>
    targets.map((target) => [target.label.slice(start.length), ...cellsOf(target)]);
  const [room = 0] = fitColumns([heading, ...rowsWithout('')], width, 0);
  const dropsOwner =
    targets.some(({ label }) => label.length > room) && screen.targets.every(({ name }) => name.startsWith(owner));
  const rows = rowsWithout(dropsOwner ? owner : '');
  return drawTable({ head: heading, rows, widths: fitColumns([heading, ...rows], width, 0), wraps: true });
}

/** The rule alone, where its field does not fit beside it. */
function causeCell(target: Labelled, room: number): string {
  const whole = causeInWords(target);
  return widthOf(whole) <= room ? whole : (target.cause?.rule ?? '');
}

/** The targets with an error, each with its main cause. */
export function causeTable(screen: Screen, most: number): string {
  const { targets, isFull, dim, width } = screen;
  const hasListedError = ({ entries }: Labelled) => entries.some(({ severity }) => severity === 'error');
  const failing = targets.filter(hasListedError);
  if (failing.length === 0 || targets.length === 1) return '';
  const shown = isFull || failing.length === most + 1 ? failing : failing.slice(0, most);
  const longestName = shown.reduce((most, { label }) => Math.max(most, label.length - label.indexOf('/') - 1), 0);
  const roomBeside = (columns: number) => width - longestName - GAP - columns * (ENDING_WIDTH + GAP);
  // Alone, a daily test that works would read as the verdict on a failing Actor.
  const ids = roomBeside(2) >= NARROWEST_CAUSE ? [DAILY_TEST, MINIMAL_CALL] : [MINIMAL_CALL];
  const columns = headlineCalls(hasActors(targets)).filter(([id]) => ids.includes(id));
  const room = roomBeside(columns.length);
  const table = targetTable(screen, shown, [...columns.map(([, heading]) => heading), 'Main cause'], (target) => [
    ...columns.map(([id]) => endingCell(screen, target, id)),
    causeCell(target, Math.max(NARROWEST_CAUSE, room)),
  ]);
  const left = failing.length - shown.length;
  return table + (left > 0 ? dim(`and ${left} more with an error, none of them worse\n`) : '');
}

/** How the headline calls of every target end. */
export function callTable(screen: Screen): string {
  const { targets, options, red, yellow, dim } = screen;
  if (!(options.verbose || targets.length === 1) || targets.length === 0) return '';
  const columns = headlineCalls(hasActors(targets));
  const count = (number: number, paint: typeof red) => ({ text: String(number), paint: number > 0 ? paint : dim });
  return targetTable(screen, targets, [...columns.map(([, heading]) => heading), 'Err', 'Warn'], (target) => [
    ...columns.map(([id]) => endingCell(screen, target, id)),
    count(target.error, red),
    count(target.warning, yellow),
  ]);
}

export function hostTable(screen: Screen): string {
  const views = screen.targets.flatMap(({ hosts }) => hosts);
  const rows = groupBy(views, ({ host }) => host).map((group) => {
    const count = (verdict: string) => group.filter((view) => view.verdict === verdict).length;
    const tokens = tokensInWords(group.reduce((sum, view) => sum + view.tokens, 0));
    const verdicts = `passes ${count('passes')}, hides part of ${count('hides')}, rejects ${count('rejects')}`;
    const failing = count('call fails') > 0 ? `, breaks a call to ${count('call fails')}` : '';
    return [`  ${group[0].host}`, `${verdicts}${failing}; ${tokens}`];
  });
  return section(screen, 'Agent hosts', drawTable({ rows, widths: fitColumns(rows, screen.width, 1), wraps: true }));
}
