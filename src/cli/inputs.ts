import type { Argv } from 'yargs';
import { USER_NAME } from '../apify/names.js';
import { CONFIG_FILE, loadConfig } from '../config/load.js';
import type { Config } from '../core/settings.js';
import type { Target } from '../core/target.js';
import { HOST_NAMES } from '../hosts/index.js';
import { findTargets, type TargetStream } from '../sources/load.js';
import { UserError } from '../system/errors.js';
import { namesTarget } from '../text/name-pattern.js';
import { didYouMean } from '../text/near-miss.js';
import { listOf } from '../text/words.js';
import { positiveOption, repeatedOption, textOption } from './command.js';
import { progress } from './terminal.js';

export const withConfigOptions = <Flags>(parser: Argv<Flags>) =>
  parser.options({
    owner: textOption('The Apify user name of local Actors'),
    config: textOption(`The config file [default: ./${CONFIG_FILE}, if present]`),
  });

export const withTargets = <Flags>(parser: Argv<Flags>) =>
  withConfigOptions(parser).positional('targets', {
    describe: 'Folders, schema files, saved listings, globs, - for stdin, apify:user/actor or apify:user/*',
    type: 'string',
    array: true,
    default: [] as string[],
    defaultDescription: '.',
  });

export const withOneTarget = <Flags>(parser: Argv<Flags>) =>
  withConfigOptions(parser)
    .positional('target', {
      describe: "An Actor's folder, a schema file, a saved listing or apify:user/actor",
      type: 'string',
      demandOption: true,
    })
    .option('name', textOption('Which Actor or tool, where the target holds several'));

export const withHostOptions = <Flags>(parser: Argv<Flags>) =>
  parser.options({
    host: repeatedOption(`Agent hosts, separated by commas: ${HOST_NAMES.join(', ')} or all`),
    'token-budget': positiveOption('token-budget', 'Fail a tool that costs more tokens, as estimated', true),
  });

export interface ConfigFlags {
  owner?: string;
  config?: string;
  host?: string[];
  tokenBudget?: number;
}

function hostsFrom(given: string[]): string[] {
  const known: string[] = [...HOST_NAMES, 'all'];
  const hosts = given.flatMap((list) => list.split(',')).map((host) => host.trim().toLowerCase());
  const unknown = hosts.find((host) => !known.includes(host));
  if (unknown === undefined) return hosts;
  throw new UserError(`There is no host "${unknown}".${didYouMean(unknown, known)} Choose from ${known.join(', ')}.`);
}

/** The config file, with the flags that override it. */
export async function configFrom(flags: ConfigFlags): Promise<Config> {
  const config = await loadConfig(flags.config);
  const owner = flags.owner ?? config.owner;
  if (owner !== undefined && !USER_NAME.test(owner)) throw new UserError(`"${owner}" is not an Apify user name.`);
  return {
    ...config,
    owner,
    hosts: flags.host ? hostsFrom(flags.host) : config.hosts,
    tokenBudget: flags.tokenBudget ?? config.tokenBudget,
  };
}

export const targetsFrom = (paths: readonly string[], config: Config): Promise<TargetStream> =>
  findTargets(paths, { owner: config.owner, onProgress: progress('Reading from Apify') }, config);

export async function oneTargetFrom(
  { target: path, name }: { target: string; name?: string },
  config: Config,
): Promise<Target> {
  const all = [...(await targetsFrom([path], config))];
  const [target, another] = all.filter((candidate) => name === undefined || namesTarget(name, candidate.name));
  if (target && !another) return target;
  const names = listOf(
    all.map((candidate) => candidate.name),
    8,
  );
  if (!target) throw new UserError(`${path} holds no "${name}", only ${names}.`);
  throw new UserError(`${path} holds ${names}. Choose one by its own path, or with --name.`);
}
