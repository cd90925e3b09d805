import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** A file that ships with firstcall, whether this code runs from src/ or from dist/. */
export function packageFile(...path: string[]): string {
  let root = import.meta.dirname;
  while (!existsSync(join(root, 'package.json')) && dirname(root) !== root) root = dirname(root);
  return join(root, ...path);
}

export const ownPackage = (): { version: string; engines: { node: string } } =>
  JSON.parse(readFileSync(packageFile('package.json'), 'utf8'));

export const packageVersion = (): string => ownPackage().version;
