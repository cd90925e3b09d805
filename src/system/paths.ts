import { relative, sep } from 'node:path';

/** A path as reports hold it: relative to the working directory, with forward slashes. */
export function displayPath(absolute: string): string {
  const inside = process.cwd() + sep;
  const path = absolute.startsWith(inside) ? absolute.slice(inside.length) : relative(process.cwd(), absolute) || '.';
  return sep === '/' ? path : path.replaceAll(sep, '/');
}
