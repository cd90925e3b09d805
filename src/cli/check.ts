import { checkEach } from '../check.js';
import type { Target } from '../core/target.js';
import type { TargetStream } from '../sources/load.js';
import { codeOption, defineCommand } from './command.js';
import { configFrom, targetsFrom, withHostOptions, withTargets } from './inputs.js';
import { prepareOutput, withReportOptions } from './output.js';
import { progress } from './terminal.js';

const FEWEST_FOR_TUNING = 30;
/** With fewer, starting the threads and warming each up takes longer than they save. */
const FEWEST_FOR_THREADS = 1500;

function* counted(targets: TargetStream): Iterable<Target> {
  const report = progress('Checking');
  let done = 0;
  for (const target of targets) {
    yield target;
    report(++done, targets.found.length);
  }
}

export const command = defineCommand({
  options: (parser) =>
    withHostOptions(withReportOptions(withTargets(parser))).options({
      code: codeOption,
      watch: { describe: 'Check again whenever a file is saved', type: 'boolean' },
    }),
  async run(flags) {
    if (flags.watch) return (await import('./watch.js')).watchAndCheck(flags);
    const config = await configFrom(flags);
    const targets = await targetsFrom(flags.targets, config);
    // Inlining costs this code, whose objects are all of different shapes, more time than it saves.
    if (targets.found.length >= FEWEST_FOR_TUNING) (await import('node:v8')).setFlagsFromString('--no-turbo-inlining');
    if (targets.found.length >= FEWEST_FOR_THREADS) {
      const exitCode = await (await import('./check-threads.js')).checkOnThreads(targets.found, flags, config);
      if (exitCode !== undefined) return exitCode;
    }
    const emit = await prepareOutput(flags, config);
    return emit(checkEach(counted(targets), { config, code: flags.code }));
  },
});
