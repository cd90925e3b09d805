import type { Finding } from '../core/report.js';
import { formatLocation } from '../json/document.js';
import { colorsFor, type FormatOptions } from '../report/format.js';
import { patchWithoutSecrets } from '../secrets/patch.js';
import { printable, printableLine } from '../text/escape.js';
import { paragraph } from '../text/layout.js';
import { listOf } from '../text/words.js';
import { textsOnDisk } from './apply.js';
import type { FixPlan } from './plan-file.js';

export const SUBJECT_CHOICES = {
  ask: 'removes the default, so that the agent must supply the subject. Schedules and API callers that omit it will fail.',
  example: 'makes {} work. An agent that forgets the subject is answered about the example.',
};

function diffOf(plan: FixPlan, options: FormatOptions): string {
  const { red, green, cyan } = colorsFor(options);
  const { before, after } = textsOnDisk(plan);
  const patch = patchWithoutSecrets(plan.path, before, after, plan.secrets);
  const paints: Record<string, (line: string) => string> = { '-': red, '+': green, '@': cyan };
  return patch.replace(/[^\r\n]+|\r(?!\n)/g, (line) => (paints[line.charAt(0)] ?? String)(printable(line)));
}

/** The place has a line to itself, and is never wrapped, so that a terminal can open it. */
function faultLines({ location, rule, message }: Finding, width: number): string {
  const place = location ? `${formatLocation(location)} ` : '';
  return `    ${printableLine(place + rule)}\n${paragraph(message, width, '      ')}`;
}

/** A plan in words, then as a diff. `git apply` skips the words. */
export function describePlan(plan: FixPlan, options: FormatOptions): string {
  const { width = 80 } = options;
  const { bold, yellow, dim } = colorsFor(options);
  const { repairs, skipped, undecided, changes, codeFaults, schemaFaults, whyCodeIsUnchecked } = plan;
  if ([repairs, skipped, undecided, codeFaults, schemaFaults].every(({ length }) => length === 0)) return '';
  const line = (text: string) => paragraph(text, width, '  ');
  const section = (heading: string, items: string[]) => (items.length > 0 ? line(heading) + items.join('') : '');
  const changed = changes.map(({ message }) => paragraph(message, width, '    '));
  const listed = (faults: Finding[]) => faults.map((fault) => faultLines(fault, width));
  const subjects = undecided.map((name) => `"${name}"`);
  return [
    `${bold(printableLine(listOf(plan.targets)))}\n`,
    ...repairs.map(({ field, summary }) => line(`"${field}" ${summary}`)),
    ...skipped.map(({ field, reason }) =>
      yellow(line(field === undefined ? `Left alone: ${reason}` : `"${field}" ${reason}`)),
    ),
    undecided.length > 0 ? yellow(line(`Yours to decide, with --subjects: ${listOf(subjects, 12)}.`)) : '',
    dim(section('Calls that change:', changed)),
    whyCodeIsUnchecked ? dim(line(`Not tried on the code: ${whyCodeIsUnchecked}.`)) : '',
    yellow(section('To mend in the schema:', listed(schemaFaults))),
    yellow(section('To mend in the code:', listed(codeFaults))),
    repairs.length > 0 ? diffOf(plan, options) : '',
    '\n',
  ].join('');
}
