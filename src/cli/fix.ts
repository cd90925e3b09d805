import type { Field } from '../core/report.js';
import { applyFix } from '../fix/apply.js';
import { describePlan, SUBJECT_CHOICES } from '../fix/describe.js';
import { planFound } from '../fix/plan.js';
import type { SubjectPolicy } from '../fix/repair.js';
import { UserError } from '../system/errors.js';
import { paragraph } from '../text/layout.js';
import { plural, quote } from '../text/words.js';
import { choiceOption, codeOption, defineCommand, repeatedOption } from './command.js';
import { ruleNamed } from './explain.js';
import { configFrom, targetsFrom, withTargets } from './inputs.js';
import { ask, isInteractive, log, print, progress, terminalOptions } from './terminal.js';

async function askAbout({ name, declared }: Field, target: string): Promise<SubjectPolicy | undefined> {
  log(`${target}: the subject "${name}" has the default ${quote(declared.default)}.`);
  for (const [policy, effect] of Object.entries(SUBJECT_CHOICES)) log(`  ${policy} ${effect}`);
  for (;;) {
    const answer = await ask('[a]sk, [e]xample or [s]kip? ');
    if (answer === undefined) throw new UserError('Stopped.');
    if ('skip'.startsWith(answer)) return undefined;
    const policy = (['ask', 'example'] as const).find((choice) => choice.startsWith(answer));
    if (policy) return policy;
  }
}

export const command = defineCommand({
  options: (parser) =>
    withTargets(parser).options({
      write: { describe: 'Apply the repairs', type: 'boolean' },
      code: codeOption,
      rule: repeatedOption('Repair only the fields that these rules report'),
      subjects: choiceOption('ask: the agent must supply a subject. example: {} works', ['ask', 'example']),
    }),
  async run(flags) {
    const config = await configFrom(flags);
    const rules = flags.rule?.flatMap((list) => list.split(',')).map(ruleNamed);
    const subjects = flags.subjects ?? (isInteractive() ? askAbout : undefined);
    const targets = await targetsFrom(flags.targets, config);
    const options = terminalOptions();
    const report = progress('Repairing');
    const totals = {
      targets: 0,
      unread: 0,
      repairs: 0,
      files: 0,
      undecided: 0,
      codeFaults: 0,
      schemaFaults: 0,
      failed: 0,
    };

    for await (const plan of planFound(targets.found, { config, rules, subjects, code: flags.code })) {
      totals.targets += plan.targets.length;
      totals.undecided += plan.undecided.length;
      totals.codeFaults += plan.codeFaults.length;
      totals.schemaFaults += plan.schemaFaults.length;
      if (plan.isUnread) totals.failed++;
      if (plan.skipped.some(({ field }) => field === undefined)) totals.unread += plan.targets.length;
      try {
        await print(describePlan(plan, options));
        if (flags.write) applyFix(plan);
        totals.repairs += plan.repairs.length;
        totals.files += Math.sign(plan.repairs.length);
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        log(`firstcall: ${error.message}`);
        totals.failed++;
      }
      report(totals.targets, targets.found.length);
    }

    const done = `${plural(totals.repairs, 'repair')} to ${plural(totals.files, 'file')}`;
    const lines = [
      totals.repairs === 0
        ? 'Nothing was repaired.'
        : flags.write
          ? `Wrote ${done}.`
          : `${done}. Nothing was written: --write applies them.`,
      ...(totals.schemaFaults > 0
        ? [`Left for you to mend in the schema: ${plural(totals.schemaFaults, 'error')}.`]
        : []),
      ...(totals.codeFaults > 0 ? [`Left for you to mend in the code: ${plural(totals.codeFaults, 'fault')}.`] : []),
      ...(totals.undecided > 0
        ? [`Left for you to decide: ${plural(totals.undecided, 'subject')} with a default.`]
        : []),
      ...(totals.undecided > 0
        ? Object.entries(SUBJECT_CHOICES).map(([policy, effect]) => `\`--subjects ${policy}\` ${effect}`)
        : []),
    ];
    await print(lines.map((line) => paragraph(line, options.width)).join(''));
    return totals.failed > 0 || totals.unread === totals.targets ? 2 : 0;
  },
});
