import { checkEach } from '../check.js';
import { CONFIG_FILE, configPath } from '../config/load.js';
import type { TargetReport } from '../core/report.js';
import type { Config } from '../core/settings.js';
import { readFound } from '../sources/load.js';
import { type Snapshot, stampOf, watchTargets } from '../sources/watch.js';
import { UserError } from '../system/errors.js';
import { plural } from '../text/words.js';
import type { ExitCode } from './command.js';
import { type ConfigFlags, configFrom } from './inputs.js';
import { prepareOutput, type ReportFlags } from './output.js';
import { interruption, log, progress } from './terminal.js';

type WatchFlags = ConfigFlags & ReportFlags & { targets: string[] };
type Reports = Map<string, TargetReport>;

async function reportsFor(snapshot: Snapshot, earlier: Reports, config: Config): Promise<Reports> {
  const reports: Reports = new Map();
  const counted = progress('Checking');
  for (const [key, entry] of snapshot) {
    const known = earlier.get(key);
    if (known) reports.set(key, known);
    else for await (const report of checkEach([readFound(entry, config.owner)], { config })) reports.set(key, report);
    counted(reports.size, snapshot.size);
  }
  return reports;
}

/** The table shows only what was checked again. Any other format, and `--out`, holds every target. */
async function answer(
  flags: WatchFlags,
  config: Config,
  all: TargetReport[],
  fresh: TargetReport[],
): Promise<ExitCode> {
  const isTable = (flags.format ?? 'table') === 'table';
  if (isTable && fresh.length > 0) await (await prepareOutput({ ...flags, out: undefined }, config))(fresh);
  const exitCode = await (await prepareOutput(flags, config, !isTable))(all);
  const failing = all.filter(({ findings }) => findings.some(({ severity }) => severity === 'error')).length;
  log(`Watching ${plural(all.length, 'target')}, ${failing} with an error. Ctrl-C ends.\n`);
  return exitCode;
}

/** Checks again after each save, until Ctrl-C. The exit code is that of the last check. */
export async function watchAndCheck(flags: WatchFlags): Promise<ExitCode> {
  const configFile = flags.config ?? CONFIG_FILE;
  const stampOfConfig = () => stampOf(configPath(flags.config) ?? configFile);
  let [configStamp, config] = [stampOfConfig(), await configFrom(flags)];
  let reports: Reports = new Map();
  let exitCode: ExitCode | undefined;

  for await (const snapshot of watchTargets(flags.targets, [configFile], interruption())) {
    try {
      const stamp = stampOfConfig();
      if (stamp !== configStamp) [config, configStamp, reports] = [await configFrom(flags), stamp, new Map()];
      const earlier = reports;
      reports = await reportsFor(snapshot, earlier, config);
      const fresh = [...reports].flatMap(([key, report]) => (earlier.has(key) ? [] : [report]));
      if (fresh.length > 0 || reports.size !== earlier.size)
        exitCode = await answer(flags, config, [...reports.values()], fresh);
    } catch (error) {
      if (exitCode === undefined || !(error instanceof UserError)) throw error;
      log(`firstcall: ${error.message}`);
      exitCode = 2;
    }
    if (!process.stdout.writable) break;
  }
  return exitCode ?? 2;
}
