import { resolve } from 'node:path';
import { originalPositionFor, TraceMap } from '@jridgewell/trace-mapping';
import type { Location } from '../../json/document.js';
import { displayPath } from '../../system/paths.js';
import { SCRIPTS } from '../protocol.js';
import type { Bundle } from './bundle.js';

const FRAME = /[ (]([\w.-]{1,20}):(\d+):(\d+)\)?$/gm;

const CALLEE = /[\w$][\w$.?]*$/;

export interface Frame {
  /** Set where the frame is in the author's own source. */
  location?: Location;
  /** What is called there, such as `urls.map`. */
  callee?: string;
}

/** Gives the frames of a stack from the sandbox, without the engine's own. */
export function framesFinder(bundle: Bundle, root: string): (stack: string) => Frame[] {
  const { script, code, originalOffset } = bundle;
  const lineStarts = (text: string) => [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
  const [inScript, inCode] = [lineStarts(script), lineStarts(code)];
  let map: TraceMap | undefined;

  function frameAt(line: number, column: number): Frame {
    const offset = originalOffset((inScript[line - 1] ?? 0) + column - 1);
    const start = inCode[line - 1];
    // The sandbox put one line before the bundle.
    if (start === undefined || line < 2) return {};
    map ??= new TraceMap(bundle.map);
    const found = originalPositionFor(map, { line: line - 1, column: Math.max(0, offset - start) });
    const file = found.source === null ? undefined : resolve(root, decodeURIComponent(found.source));
    if (!file || found.line === null || !bundle.sources.has(file)) return {};
    return {
      location: { file: displayPath(file), line: found.line, column: found.column + 1 },
      callee: code[offset] === '(' ? CALLEE.exec(code.slice(Math.max(start, offset - 80), offset))?.[0] : undefined,
    };
  }

  const known = new Map<string, Frame[]>();
  const framesOf = (stack: string) =>
    [...stack.slice(0, 5000).matchAll(FRAME)].map(([, name, line, column]) =>
      name === SCRIPTS.actor ? frameAt(Number(line), Number(column)) : {},
    );
  return (stack) => known.get(stack) ?? (known.set(stack, framesOf(stack)).get(stack) as Frame[]);
}
