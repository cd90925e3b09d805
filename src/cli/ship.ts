import { apifyClient, requireToken } from '../apify/api/client.js';
import { configPath } from '../config/load.js';
import { requireApifyCli } from '../release/apify-cli.js';
import type { ShipContext } from '../release/inspect.js';
import { JOURNAL_FILE, Journal } from '../release/journal.js';
import { planRelease } from '../release/plan.js';
import { ReleaseProblem } from '../release/problem.js';
import { planRollback, rollBack } from '../release/rollback.js';
import { ship } from '../release/ship.js';
import { outcomeText, planText, problemText, rollbackText, sourceText } from '../release/wording.js';
import { UserError } from '../system/errors.js';
import { displayPath } from '../system/paths.js';
import { paragraph } from '../text/layout.js';
import { defineCommand, type ExitCode, positiveOption, textOption } from './command.js';
import { configFrom, withHostOptions, withTargets } from './inputs.js';
import { ask, interruption, isInteractive, log, print, progress, terminalOptions } from './terminal.js';

const DEFAULT_TIMEOUT_SECS = 1200;
const LONGEST_TIMEOUT_SECS = 86_400;

interface Flags {
  targets: string[];
  yes?: boolean;
  dryRun?: boolean;
  timeout?: number;
}

const { width } = terminalOptions();
const say = (text: string) => print(paragraph(text, width));
const exitCodeFor = (problem: UserError): ExitCode => (problem instanceof ReleaseProblem ? 1 : 2);

async function confirm({ yes }: Flags): Promise<void> {
  if (yes) return;
  if (!isInteractive()) throw new UserError('Nothing was changed. Add --yes to carry out this plan.');
  if (!/^y(es)?$/.test((await ask('\nGo ahead? [y/N] ')) ?? '')) throw new UserError('Nothing was changed.');
}

async function release(flags: Flags, context: ShipContext): Promise<ExitCode> {
  const { journal } = context;
  const plan = await planRelease(flags.targets, context, progress('Reading from Apify'));
  await print(planText(plan, journal.unsettled, width));
  const refusalCode = Math.max(0, ...plan.refused.map(({ problem }) => exitCodeFor(problem))) as ExitCode;
  const isBlocked = plan.refused.some(({ isNamed }) => isNamed);
  if (isBlocked || plan.steps.length + journal.unsettled.length === 0) {
    await say(isBlocked ? 'Nothing was changed, because an Actor that you named was refused.' : 'Nothing to ship.');
    return refusalCode;
  }
  if (flags.dryRun) return refusalCode || (plan.steps.some(({ problem }) => problem) ? 1 : 0);
  if (plan.steps.length > 0) await requireApifyCli();
  await confirm(flags);

  await print('\n');
  const result = await ship(plan, context, {
    timeoutSecs: Math.min(flags.timeout ?? DEFAULT_TIMEOUT_SECS, LONGEST_TIMEOUT_SECS),
    interrupted: interruption(),
    onStep: (name, step) => log(`${name}: ${step}`),
    onShipped: ({ name, tag, build, previous }) =>
      say(`Shipped ${name}: "${tag}" moved from build ${previous.number} to ${build?.number}.`),
  });
  await print(outcomeText(plan, result, journal, width));
  const { stop, unsettled } = result;
  if (unsettled.length > 0) return 2;
  return stop ? exitCodeFor(stop.problem) : refusalCode;
}

async function undo(flags: Flags, context: ShipContext): Promise<ExitCode> {
  const { journal } = context;
  const path = displayPath(journal.file);
  if (journal.releases.length === 0) throw new UserError(`There is no release in ${path}, so none to roll back.`);
  const attempts = await planRollback(flags.targets, journal);
  if (attempts.length === 0) {
    const which = flags.targets.length > 0 ? "these Actors' last release" : 'the last release';
    const hint = flags.targets.length > 0 ? '' : ' To undo an earlier one, name its Actors.';
    await say(`Nothing to roll back: no build of ${which} in ${path} is still shipped.${hint}`);
    return 0;
  }
  await print(rollbackText(attempts, width));
  if (flags.dryRun) return 0;
  await confirm(flags);

  await print('\n');
  let exitCode = 0;
  await rollBack(attempts, context, (attempt, problem) => {
    const { name, tag, previous } = attempt;
    if (!problem)
      return say(`Rolled back ${name}: "${tag}" is on build ${previous.number}. ${sourceText(attempt, journal)}`);
    exitCode = Math.max(exitCode, exitCodeFor(problem));
    return print(problemText(`Could not roll back ${name}: `, problem, width));
  });
  return exitCode as ExitCode;
}

export const command = defineCommand({
  options: (parser) =>
    withHostOptions(withTargets(parser)).options({
      yes: { describe: 'Carry out the plan without asking', type: 'boolean', alias: 'y' },
      'dry-run': { describe: 'Print the plan and stop', type: 'boolean' },
      overwrite: { describe: 'Push even over changes made on Apify, keeping a copy of them', type: 'boolean' },
      rollback: { describe: 'Restore the builds and sources that the last release replaced', type: 'boolean' },
      timeout: positiveOption(
        'timeout',
        `Seconds for each push and its build [default: ${DEFAULT_TIMEOUT_SECS}]`,
        true,
      ),
      journal: textOption(`The release journal [default: ${JOURNAL_FILE}]`),
    }),
  async run(flags) {
    requireToken();
    const config = await configFrom(flags);
    const context: ShipContext = {
      config,
      configFile: configPath(flags.config),
      journal: new Journal(flags.journal),
      client: apifyClient({ timeoutSecs: 60 }),
      overwrite: flags.overwrite,
    };
    return flags.rollback ? undo(flags, context) : release(flags, context);
  },
});
