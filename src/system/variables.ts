import { UserError } from './errors.js';

/** The environment variables that `--env` names, each as NAME or NAME=value. */
export function variablesFrom(given: readonly string[]): Record<string, string> {
  const entries = given.map((entry) => {
    const [, name, value = process.env[name ?? '']] = /^([A-Za-z_]\w*)(?:=(.*))?$/s.exec(entry) ?? [];
    if (name === undefined) throw new UserError('--env takes NAME or NAME=value.');
    if (value === undefined) throw new UserError(`--env ${name}: there is no such variable here.`);
    return [name, value];
  });
  return Object.fromEntries(entries);
}
