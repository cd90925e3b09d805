import { checkEach } from '../check.js';
import type { Target } from '../core/target.js';
import { loadForVerifying } from '../release/verify.js';
import { listOf, plural } from '../text/words.js';
import { defineCommand } from './command.js';
import { configFrom, withHostOptions, withTargets } from './inputs.js';
import { prepareOutput, withReportOptions } from './output.js';
import { log, progress } from './terminal.js';

function logComparisons(targets: readonly Target[]): void {
  const actors = targets.filter((target) => target.kind === 'actor');
  const alone = actors.filter(({ comparison }) => !comparison).map(({ name }) => name);
  const same = actors.filter(({ comparison }) => comparison?.edits.length === 0);
  const compared = actors.length - alone.length;
  if (compared > 0)
    log(`The published schema matches the local one in ${same.length} of ${plural(compared, 'Actor')}.`);
  if (alone.length > 0) log(`Checked but not compared, since this folder has no readable copy: ${listOf(alone)}.`);
}

export const command = defineCommand({
  options: (parser) => withHostOptions(withReportOptions(withTargets(parser))),
  async run(flags) {
    const config = await configFrom(flags);
    const onProgress = progress('Reading from Apify');
    const targets = await loadForVerifying(flags.targets, { owner: config.owner, onProgress }, config);
    const emit = await prepareOutput(flags, config);
    const exitCode = await emit(checkEach(targets, { config }));
    logComparisons(targets);
    return exitCode;
  },
});
