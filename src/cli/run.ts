import { DEFAULT_MAX_RUNS } from '../run/executor.js';
import { runEach } from '../run/index.js';
import { NETWORK_MODES } from '../run/network/index.js';
import { UserError } from '../system/errors.js';
import { defineCommand, positiveOption } from './command.js';
import { configFrom, targetsFrom } from './inputs.js';
import { localOptionsFrom, withLocalOptions } from './local-options.js';
import { prepareOutput, withReportOptions } from './output.js';
import { interruption, log, progress } from './terminal.js';

export const command = defineCommand({
  options: (parser) =>
    withReportOptions(withLocalOptions(parser, NETWORK_MODES)).option(
      'max-runs',
      positiveOption('max-runs', `The most runs for one Actor [default: ${DEFAULT_MAX_RUNS}]`, true),
    ),
  async run(flags) {
    const config = await configFrom(flags);
    const options = { ...localOptionsFrom(flags), config, maxRuns: flags.maxRuns };
    const targets = await targetsFrom(flags.targets, config);
    const emit = await prepareOutput(flags, config);
    const signal = interruption();
    try {
      return await emit(runEach(targets, { ...options, signal, onProgress: progress('Running'), onNotice: log }));
    } catch (error) {
      throw signal.aborted ? new UserError('Interrupted. Every run was ended.') : error;
    }
  },
});
