import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { colorsFor, type FormatOptions } from '../report/format.js';
import { VERDICT_LABELS } from '../report/wording.js';
import { printable, printableLine } from '../text/escape.js';
import { paragraph } from '../text/layout.js';
import { listOf, quote } from '../text/words.js';
import { textsOnDisk } from './apply.js';
import type { CallChange } from './changes.js';
import type { FixPlan } from './plan.js';

export const SUBJECT_CHOICES = {
  ask: 'removes the default, so that the agent must supply the subject. Schedules and API callers that omit it will fail.',
  example: 'makes {} work. An agent that forgets the subject is answered about the example.',
};

function effectOf({ before, after, inputs }: CallChange): string {
  if (before !== after) return `Was ${VERDICT_LABELS[before]}, now ${VERDICT_LABELS[after]}`;
  const changes = inputs.map(
    (input) => `"${input.field}" ${input.after === undefined ? 'no longer' : `as ${quote(input.after, 40)}`}`,
  );
  return `The Actor receives ${changes.join(', ')}`;
}

/** The ids of the changed calls, under what happens to them. */
function changeLines(changes: CallChange[]): string[] {
  const idsByEffect = new Map<string, Set<string>>();
  for (const change of changes) {
    const effect = effectOf(change);
    idsByEffect.set(
      effect,
      (idsByEffect.get(effect) ?? new Set<string>()).add(
        change.id === 'prefill' ? 'prefill (the daily test)' : change.id,
      ),
    );
  }
  return [...idsByEffect].map(([effect, ids]) => `${effect}: ${[...ids].join(', ')}`);
}

function diffOf(plan: FixPlan, options: FormatOptions): string {
  const { red, green, cyan } = colorsFor(options);
  const { before, after } = textsOnDisk(plan);
  const patch = createTwoFilesPatch(`a/${plan.path}`, `b/${plan.path}`, before, after, undefined, undefined, {
    context: 3,
    headerOptions: FILE_HEADERS_ONLY,
  });
  const paints: Record<string, (line: string) => string> = { '-': red, '+': green, '@': cyan };
  return patch.replace(/[^\r\n]+|\r(?!\n)/g, (line) => (paints[line.charAt(0)] ?? String)(printable(line)));
}

/** A plan in words, then as a diff. `git apply` skips the words. */
export function describePlan(plan: FixPlan, options: FormatOptions): string {
  const { width = 80 } = options;
  const { bold, yellow, dim } = colorsFor(options);
  const { repairs, skipped, undecided, changes } = plan;
  if (repairs.length + skipped.length + undecided.length === 0) return '';
  const subjects = listOf(
    undecided.map((name) => `"${name}"`),
    12,
  );
  return [
    `${bold(printableLine(listOf(plan.targets)))}\n`,
    ...repairs.map(({ field, summary }) => paragraph(`"${field}" ${summary}`, width, '  ')),
    ...skipped.map(({ field, reason }) =>
      yellow(paragraph(field === undefined ? `Left alone: ${reason}` : `"${field}" ${reason}`, width, '  ')),
    ),
    undecided.length > 0 ? yellow(paragraph(`Yours to decide, with --subjects: ${subjects}.`, width, '  ')) : '',
    changes.length > 0 ? '  Calls that change:\n' : '',
    ...changeLines(changes).map((line) => dim(paragraph(line, width, '    '))),
    repairs.length > 0 ? diffOf(plan, options) : '',
    '\n',
  ].join('');
}
