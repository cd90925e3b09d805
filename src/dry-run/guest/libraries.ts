import type { LIBRARIES } from '../libraries.js';
import type { Options } from './host.js';
import { end } from './trace.js';

export const libraries = new Map<string, Options>();

/** If the library is not loaded, the run ends here, and the host starts it again from a state that has it. */
export function library(name: keyof typeof LIBRARIES): Options {
  if (!libraries.has(name)) end('cap', { wantedLibrary: name });
  return libraries.get(name) ?? {};
}
