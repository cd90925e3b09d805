import { listOf, plural } from '../../text/words.js';
import { earlierInWords } from '../answer.js';
import { type Reason, shortenedInWords } from '../coverage.js';
import { groupBy, type Screen, section } from './screen.js';

type Named = Reason & { name: string };

const MOST_NAMES = 3;
const MOST_FIXED = 10;

/** Each reason once. Unless all is listed, one example stands for the reasons that differ only in their details. */
function reasonsText({ options, wrap }: Screen, reasons: Named[], isBrief: boolean): string {
  const groups = groupBy(reasons, ({ key, text }) => (options.verbose ? text : key)).sort(
    (a, b) => b.length - a.length,
  );
  const lines = groups.map((group) => {
    const [{ name, text }] = group;
    const names = group.map((reason) => reason.name);
    if (options.verbose) return `${listOf(names, Infinity)}: ${text}`;
    const isSame = group.every((reason) => reason.text === text);
    if (isSame && !isBrief) return `${listOf(names, MOST_NAMES)}: ${text}`;
    return `${name}${group.length > 1 ? ` and ${group.length - 1} ${isSame ? 'more' : 'like it'}` : ''}: ${text}`;
  });
  return lines.map((line) => `  ${wrap(line, '    ').trimStart()}`).join('');
}

/** Whose code was checked, and why not the rest. */
export function codeText(screen: Screen, isBrief: boolean): string {
  const actors = screen.targets.filter(({ kind }) => kind === 'actor');
  const reasons = actors.flatMap(({ label, codeUnchecked }) =>
    codeUnchecked ? { ...codeUnchecked, name: label } : [],
  );
  const [first] = reasons;
  const all = plural(actors.length, 'Actor');
  if (!first) return actors.length > 0 ? `Code checked${actors.length > 1 ? ` in all ${all}` : ''}.\n` : '';
  if (reasons.length === actors.length && reasons.every(({ text }) => text === first.text))
    return screen.wrap(`Code not checked${actors.length > 1 ? ` in any of ${all}` : ''}: ${first.text}.`);
  const title = `Code checked in ${actors.length - reasons.length} of ${all}. Not checked:`;
  return section(screen, title, reasonsText(screen, reasons, isBrief));
}

export function uncheckedText(screen: Screen, isBrief: boolean): string {
  const reasons = screen.targets.flatMap(({ label, unchecked, unclear }) => [
    ...(unchecked ? [{ ...unchecked, name: label }] : []),
    ...unclear.map(({ calls, ...reason }) => ({ ...reason, name: `${label} (${calls})` })),
  ]);
  return section(screen, 'Could not tell', reasonsText(screen, reasons, isBrief));
}

export function shortenedText({ targets, wrap, options }: Screen): string {
  const shortened = targets.filter(({ callsLeftOut }) => callsLeftOut);
  const calls = shortened.reduce((sum, { callsLeftOut = 0 }) => sum + callsLeftOut, 0);
  const names = listOf(
    shortened.map(({ label }) => label),
    options.verbose ? Infinity : MOST_NAMES,
  );
  return calls > 0 ? wrap(`${shortenedInWords(calls)} to ${names}.`) : '';
}

export function fixedText(screen: Screen): string {
  const all = screen.targets.flatMap(({ label, fixed }) => fixed.map((finding) => `${label}: ${finding}`));
  const isCut = !screen.isFull && all.length > MOST_FIXED;
  const lines = isCut ? [...all.slice(0, MOST_FIXED - 1), `and ${all.length - MOST_FIXED + 1} more`] : all;
  return section(
    screen,
    `Fixed since ${earlierInWords(screen.options)}`,
    lines.map((line) => screen.wrap(line, '  ')).join(''),
  );
}
