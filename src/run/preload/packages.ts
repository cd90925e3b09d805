import Module, { createRequire } from 'node:module';
import type { Note } from './protocol.js';
import { isOwnCode } from './stack.js';

type Load = (request: string, parent?: { filename?: string | null }, ...rest: unknown[]) => unknown;

function isFound(request: string, from: string): boolean {
  try {
    return Boolean(createRequire(from).resolve(request));
  } catch {
    return false;
  }
}

/**
 * Notes a package that another one asks for while it works, as a crawler does for its browser, and does not find.
 * The author's code may catch that error and show nothing of it. What a package tries as it loads is optional.
 */
export function watchMissingPackages(note: Note): void {
  const loader = Module as unknown as { _load: Load };
  const load = loader._load;
  let depth = 0;
  loader._load = function (request, parent, ...rest) {
    const file = depth++ === 0 && /^[@a-z]/.test(request) && parent?.filename;
    try {
      if (file && !isOwnCode({ file, line: 1 }) && !isFound(request, file)) note({ kind: 'not-found', name: request });
      return load.call(this, request, parent, ...rest);
    } finally {
      depth--;
    }
  };
}
