import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

/** An exact name first, then any letter case. */
export function pick(files: readonly string[], ...names: string[]): string | undefined {
  return (
    names.find((name) => files.includes(name)) ?? files.find((file) => file.toLowerCase() === names[0]?.toLowerCase())
  );
}

/** The path as it is on disk, in whatever letter case. */
export function existingPath(path: string): string | undefined {
  if (existsSync(path)) return path;
  const folder = dirname(path) === path ? undefined : existingPath(dirname(path));
  try {
    const name = folder && pick(readdirSync(folder), basename(path));
    return name ? join(folder, name) : undefined;
  } catch {
    return undefined;
  }
}
