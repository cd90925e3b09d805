import type { ArgumentsCamelCase, Argv } from 'yargs';

export type ExitCode = 0 | 1 | 2;

export interface Command<Flags> {
  options(parser: Argv): Argv<Flags>;
  run(flags: ArgumentsCamelCase<Flags>): Promise<ExitCode>;
}

export const defineCommand = <Flags>(command: Command<Flags>): Command<Flags> => command;

const last = <T>(value: T | T[]): T => (Array.isArray(value) ? (value.at(-1) as T) : value);

/** An option that takes one text. Given twice, the last counts. */
export const textOption = (describe: string) =>
  ({ describe, type: 'string', requiresArg: true, coerce: last<string> }) as const;

export const choiceOption = <const Choice extends string>(describe: string, choices: readonly Choice[]) =>
  ({ describe, choices, requiresArg: true, coerce: last<Choice> }) as const;

/** An option that may be repeated, and takes one text each time. */
export const repeatedOption = (describe: string) =>
  ({ describe, type: 'string', array: true, requiresArg: true }) as const;

export const positiveOption = (name: string, describe: string, isWhole = false) =>
  ({
    describe,
    type: 'number',
    requiresArg: true,
    coerce(given: number | number[]): number {
      const value = last(given);
      if (value > 0 && (isWhole ? Number.isInteger(value) : Number.isFinite(value))) return value;
      throw new Error(`--${name} takes a ${isWhole ? 'whole ' : ''}number above 0.`);
    },
  }) as const;

export const codeOption = {
  describe: "Try the Actors' code in a sandbox; --no-code checks schemas only",
  type: 'boolean',
  default: true,
} as const;
