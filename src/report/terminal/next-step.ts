import { printableLine } from '../../text/escape.js';
import { commandLine, targetWord } from '../commands.js';
import type { Labelled, Screen } from './screen.js';

/** `firstcall fix` mends these. */
const REPAIRED_RULES = new Set(['required-with-default', 'hidden-constraint']);

const folderWord = (target: Labelled) => targetWord(target).replace(/(^|\/)\.actor\/[^/]*$/, '') || targetWord(target);

function nextStep({ targets, options }: Screen): [purpose: string, words: string[]] | undefined {
  const { command = 'check', flags = [] } = options.invocation ?? {};
  const worst = targets.find(({ entries }) => entries.some(({ severity }) => severity !== 'note' || options.rules));
  const rule = worst?.cause?.rule ?? worst?.entries[0]?.rule;
  if (!worst || rule === undefined) {
    const runnable = command === 'check' ? targets.filter(({ hasSource }) => hasSource) : [];
    const next = runnable.find(({ codeUnchecked }) => codeUnchecked) ?? runnable[0];
    return next && ['run the code with its real packages', ['run', folderWord(next), ...flags]];
  }
  const isLocalActor = worst.kind !== 'tool' && worst.path !== undefined;
  if (isLocalActor && targets.length > 1 && (command === 'check' || command === 'run'))
    return ['see the worst one in full', [command, folderWord(worst), ...flags, ...hostFlags(worst.hosts)]];
  if (!isLocalActor || !REPAIRED_RULES.has(rule)) return ['read about the rule to mend first', ['explain', rule]];
  const asks = worst.entries.some((entry) => entry.rule === 'required-with-default' && entry.isAboutSubject);
  return ['see the repair as a diff', ['fix', folderWord(worst), ...(asks ? ['--subjects', 'ask'] : []), ...flags]];
}

const hostFlags = (views: { host: string }[]) =>
  views.length > 0 ? ['--host', views.map(({ host }) => host).join(',')] : [];

/** The command is on a line of its own and never wrapped, so that it can be copied. */
export function nextStepText(screen: Screen): string {
  const [purpose, words] = nextStep(screen) ?? [];
  return words ? `Next, ${purpose}:\n  ${screen.bold(printableLine(commandLine(screen.options, words)))}\n` : '';
}
