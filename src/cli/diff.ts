import { diffEach } from '../diff/index.js';
import { UserError } from '../system/errors.js';
import { codeOption, defineCommand } from './command.js';
import { configFrom, withConfigOptions, withHostOptions } from './inputs.js';
import { prepareOutput, withReportOptions } from './output.js';

export const command = defineCommand({
  options: (parser) =>
    withHostOptions(withReportOptions(withConfigOptions(parser)))
      .positional('old', {
        describe: 'A folder, a schema file, a saved listing or report, apify:user/actor or git:REF',
        type: 'string',
        demandOption: true,
      })
      .positional('new', { describe: 'The same kinds', type: 'string', default: '.' })
      .options({ code: codeOption })
      .hide('baseline'),
  async run(flags) {
    if (flags.baseline !== undefined) throw new UserError('diff takes no --baseline: the old version is its baseline.');
    const config = await configFrom(flags);
    return diffEach(flags.old, flags.new, { config, code: flags.code }, async (reports) =>
      (await prepareOutput(flags, config))(reports),
    );
  },
});
