import { checkFound } from '../check.js';
import type { TargetReport } from '../core/report.js';
import { preparer } from '../report/prepare.js';
import { codeOption, defineCommand } from './command.js';
import { configFrom, targetsFrom, withHostOptions, withTargets } from './inputs.js';
import { openOutput, withReportOptions } from './output.js';
import { progress } from './terminal.js';

async function* counted<Item>(items: AsyncIterable<Item>, total: number): AsyncIterable<Item> {
  const report = progress('Checking');
  let done = 0;
  for await (const item of items) {
    report(++done, total);
    yield item;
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
    const { found } = await targetsFrom(flags.targets, config);
    const { requests, mark, write } = await openOutput(flags, config);
    const prepare = await preparer(requests);
    const finish = (report: TargetReport) => prepare(mark ? mark(report) : report);
    // A baseline must see the reports in order, so then the threads send them whole.
    const prepared = checkFound(found, { config, code: flags.code }, finish, mark ? undefined : requests);
    return write(counted(prepared, found.length));
  },
});
