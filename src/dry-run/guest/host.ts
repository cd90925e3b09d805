import type { HostFunctions } from '../host/functions.js';

export type Fn = (...args: unknown[]) => unknown;
export type Options = Record<string, unknown>;

/** Kept from before the Actor's code runs, which may replace the originals. */
export const { stringify } = JSON;
const { parse: parseInQuickJs } = JSON;

/** Fails in V8's words, by which both the code and the engine tell bad data from a bug. */
export const parse: typeof JSON.parse = (text, reviver) => {
  try {
    return parseInQuickJs(text, reviver);
  } catch (error) {
    if (error instanceof SyntaxError) error.message = callHost('jsonFault', String(text)) ?? error.message;
    throw error;
  }
};

export const globals = globalThis as Options;

/** The functions by which each side calls the other. */
export const mailbox = globals.mailbox as Record<'callHost' | 'command', (message: string) => string>;
delete globals.mailbox;

/** The only way out of the sandbox. Arguments and results travel as JSON. */
export function callHost<Name extends keyof HostFunctions>(
  name: Name,
  ...args: Parameters<HostFunctions[Name]>
): ReturnType<HostFunctions[Name]> {
  const { value, error } = parseInQuickJs(mailbox.callHost(stringify([name, args])));
  if (!error) return value;
  const Class = error.name === 'TypeError' ? TypeError : error.name === 'RangeError' ? RangeError : Error;
  throw Object.assign(new Class(error.message), error.code && { code: error.code });
}

export const isObject = (value: unknown): value is Options => typeof value === 'object' && value !== null;
export const isFunction = (value: unknown): value is Fn => typeof value === 'function';
export const optionsIn = (value: unknown): Options => (isObject(value) ? value : {});
export const nothing = (): void => {};
export const asyncNothing = async (): Promise<void> => {};

/** An object with the same member under each of the names, which are separated by spaces. */
export const each = <Member>(names: string, member: Member): Record<string, Member> =>
  Object.fromEntries(names.split(' ').map((name) => [name, member]));

export const namedError = (name: string, message: string, more?: object): Error =>
  Object.assign(new Error(message), { name }, more);
