import { sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { examineCode, examineTarget } from '../check.js';
import { CONFIG_FILE, configPath } from '../config/load.js';
import type { TargetReport } from '../core/report.js';
import type { Config } from '../core/settings.js';
import { dryRunFiles } from '../dry-run/index.js';
import { conclude } from '../engine/conclude.js';
import type { Found } from '../sources/discover.js';
import { readFound } from '../sources/load.js';
import { markMisspellings } from '../sources/misspellings.js';
import { type Change, realPath, stampOf, watchTargets } from '../sources/watch.js';
import { UserError } from '../system/errors.js';
import { plural } from '../text/words.js';
import type { ExitCode } from './command.js';
import { type ConfigFlags, configFrom } from './inputs.js';
import { prepareOutput, type ReportFlags } from './output.js';
import { interruption, log, progress } from './terminal.js';

type WatchFlags = ConfigFlags & ReportFlags & { targets: string[]; code: boolean };

interface Checked {
  report: TargetReport;
  /** The real paths of the files that its dry run read. */
  sources: string[];
  /** The folder of its code, where a new file or a new start command changes what runs. */
  folder?: string;
}
type Reports = Map<string, Checked>;

async function checkOne(entry: Found, config: Config, code: boolean): Promise<Checked> {
  const target = readFound(entry, config.owner);
  const examination = await examineCode(examineTarget(target, { config }), { code });
  const report = conclude(examination);
  if (!code || !report.code || target.kind !== 'actor' || !target.folder) return { report, sources: [] };
  return { report, sources: dryRunFiles(target.folder).map(realPath), folder: realPath(target.folder) };
}

const isStale = ({ sources, folder }: Checked, saved: string[]) =>
  saved.some((path) => sources.includes(path) || (folder !== undefined && path.startsWith(folder + sep)));

async function reportsFor(
  { snapshot, saved }: Change,
  earlier: Reports,
  config: Config,
  code: boolean,
): Promise<Reports> {
  const reports: Reports = new Map();
  const counted = progress('Checking');
  const entries = markMisspellings([...snapshot.values()], config);
  for (const [at, key] of [...snapshot.keys()].entries()) {
    const entry = entries[at] as Found;
    const known = earlier.get(key);
    const checked = known && !isStale(known, saved) ? known : await checkOne(entry, config, code);
    // A save that changes nothing, such as that of our own report, must not set off another answer.
    reports.set(key, known && checked !== known && isDeepStrictEqual(known, checked) ? known : checked);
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

  for await (const change of watchTargets(flags.targets, [configFile], interruption())) {
    try {
      const stamp = stampOfConfig();
      if (stamp !== configStamp) [config, configStamp, reports] = [await configFrom(flags), stamp, new Map()];
      const earlier = reports;
      reports = await reportsFor(change, earlier, config, flags.code);
      for (const { sources } of reports.values()) change.follow(sources);
      const fresh = [...reports].flatMap(([key, checked]) => (earlier.get(key) === checked ? [] : [checked.report]));
      if (fresh.length > 0 || reports.size !== earlier.size)
        exitCode = await answer(
          flags,
          config,
          Array.from(reports.values(), ({ report }) => report),
          fresh,
        );
    } catch (error) {
      if (exitCode === undefined || !(error instanceof UserError)) throw error;
      log(`firstcall: ${error.message}`);
      exitCode = 2;
    }
    if (!process.stdout.writable) break;
  }
  return exitCode ?? 2;
}
