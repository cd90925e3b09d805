import { type Function as FunctionNode, type Node, parse } from 'acorn';
import { ancestor } from 'acorn-walk';
import { HOOKS } from '../protocol.js';

/** Text that is put in at an offset of the original, in the place of `removed` characters. */
interface Edit {
  at: number;
  text: string;
  removed?: number;
}

export interface Instrumented {
  script: string;
  /** Gives the offset in the original of an offset in the script. */
  originalOffset(offset: number): number;
}

function editsOf(code: string): Edit[] {
  const edits: Edit[] = [];
  // Inner nodes are visited first, so an opening goes before the edits so far and a closing after them.
  const openings: Edit[] = [];
  const wrap = ({ start, end }: Pick<Node, 'start' | 'end'>, before: string, after = '') => {
    openings.push({ at: start, text: before });
    edits.push({ at: end, text: after });
  };

  /** `async f(a) {…}` becomes `f(...all) { return watch((async (a) => {…})(...all)) }`, with the same `this`. */
  function watchAsync(node: FunctionNode, [parent]: Node[]): void {
    if (!node.async || node.generator) return;
    const call = `${HOOKS}.watch((`;
    if (node.type === 'ArrowFunctionExpression') {
      wrap(node, `(...__all) => ${call}`, ')(...__all))');
      return;
    }
    // A method's function begins at its parameters, and `async` is in the member around it.
    const isMethod = code[node.start] === '(';
    edits.push({ at: code.indexOf('async', isMethod ? parent?.start : node.start), text: '', removed: 'async'.length });
    edits.push({ at: node.body.start, text: '=> ' });
    wrap(
      { start: code.indexOf('(', node.start), end: node.end },
      `(...__all) { return ${call}async `,
      ')(...__all)); }',
    );
  }

  ancestor(parse(code, { ecmaVersion: 'latest' }), {
    Function: (node, _, ancestors) => watchAsync(node, ancestors.slice(-2)),
    ThrowStatement({ argument }) {
      if (argument.type !== 'NewExpression') wrap(argument, ` ${HOOKS}.thrown((`, '))');
    },
    TryStatement({ block, handler, finalizer }) {
      if (!finalizer) return;
      const onward = `catch (error) { throw ${HOOKS}.enterFinally(error); }`;
      if (handler) wrap({ start: block.start, end: handler.end }, '{ try ', ` } ${onward}`);
      else wrap(block, '', onward);
      wrap(finalizer, '{ try ', ` finally { ${HOOKS}.leaveFinally(); } }`);
    },
  });
  return [...edits, ...openings.reverse()].sort((a, b) => a.at - b.at);
}

/**
 * Makes a script tell what QuickJS does not: the promise of each async function, so that a rejection which nobody
 * handles is seen; where a value that is no Error is thrown; and which error is on its way through a `finally`.
 */
export function instrument(code: string): Instrumented {
  const edits = editsOf(code);
  let script = '';
  let copied = 0;
  const placed = edits.map(({ at, text, removed = 0 }) => {
    script += code.slice(copied, at);
    const start = script.length;
    script += text;
    copied = Math.max(copied, at + removed);
    return { start, end: script.length, resumesAt: copied };
  });
  return {
    script: script + code.slice(copied),
    originalOffset(offset) {
      const last = placed.findLast(({ start }) => start <= offset);
      return last ? last.resumesAt + Math.max(0, offset - last.end) : offset;
    },
  };
}
