import type { Argv } from 'yargs';
import type { NetworkMode } from '../run/network/index.js';
import { namedVariables } from '../run/runner/environment.js';
import { DEFAULT_TIMEOUT_SECS } from '../run/runner/index.js';
import { choiceOption, positiveOption, repeatedOption, textOption } from './command.js';
import { withConfigOptions } from './inputs.js';

/** The options of the commands that run Actors on this machine. */
export const withLocalOptions = <Flags>(parser: Argv<Flags>, modes: readonly NetworkMode[]) =>
  withConfigOptions(parser)
    .positional('targets', {
      describe: 'Folders that hold Actors at any depth, or globs',
      type: 'string',
      array: true,
      default: [] as string[],
      defaultDescription: '.',
    })
    .options({
      network: choiceOption('What the Actors may reach [default: off]', modes),
      command: textOption('A shell command, in place of the one that Apify would use'),
      env: repeatedOption('A variable to pass on, as NAME or NAME=value'),
      timeout: positiveOption('timeout', `Seconds that one run may take [default: ${DEFAULT_TIMEOUT_SECS}]`),
      concurrency: positiveOption('concurrency', 'How many runs go at once [default: one for each processor]', true),
    });

export interface LocalFlags {
  network?: NetworkMode;
  command?: string;
  env?: string[];
  timeout?: number;
  concurrency?: number;
}

export const localOptionsFrom = ({ network, command, env = [], timeout, concurrency }: LocalFlags) => ({
  network,
  command,
  env: namedVariables(env),
  timeoutSecs: timeout,
  concurrency,
});
