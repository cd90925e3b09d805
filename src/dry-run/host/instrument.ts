import { type AnyNode, type Node, parse } from 'acorn';
import { simple } from 'acorn-walk';
import { HOOKS } from '../protocol.js';

/** Text that is put in at an offset of the original. */
interface Edit {
  at: number;
  text: string;
}

export interface Instrumented {
  script: string;
  /** Gives the offset in the original of an offset in the script. */
  originalOffset(offset: number): number;
}

const MAY_BE_PROMISE = /^(Call|New|Chain|Logical|Conditional)Expression$/;

/** As a statement, these drop what their callback returns. */
const isLoop = (callee: AnyNode) =>
  callee.type === 'MemberExpression' &&
  callee.property.type === 'Identifier' &&
  /^(forEach|map)$/.test(callee.property.name);

const isStack = (key: AnyNode) => key.type === 'Identifier' && key.name === 'stack';

function editsOf(code: string): Edit[] {
  const edits: Edit[] = [];
  // Inner nodes are visited first, so an opening goes before the edits so far and a closing after them.
  const openings: Edit[] = [];
  const wrap = ({ start, end }: Pick<Node, 'start' | 'end'>, before: string, after = '') => {
    openings.push({ at: start, text: before });
    edits.push({ at: end, text: after });
  };
  const withHeading = (error: AnyNode) => {
    // A call around part of an optional chain would end its short circuit.
    const isWhole = error.type !== 'Super' && !code.slice(error.start, error.end).includes('?.');
    if (isWhole) wrap(error, ` ${HOOKS}.withHeading((`, '))');
  };

  simple(parse(code, { ecmaVersion: 'latest' }), {
    ExpressionStatement({ expression }) {
      const result =
        expression.type === 'UnaryExpression' && expression.operator === 'void' ? expression.argument : expression;
      const [callback] = result.type === 'CallExpression' && isLoop(result.callee) ? result.arguments : [];
      if (callback && callback.type !== 'SpreadElement') wrap(callback, `${HOOKS}.dropping(`, ')');
      if (MAY_BE_PROMISE.test(result.type)) wrap(result, ` ${HOOKS}.dropped((`, '))');
    },
    MemberExpression({ object, property, computed }) {
      if (!computed && isStack(property)) withHeading(object);
    },
    VariableDeclarator({ id, init }) {
      const takesStack =
        id.type === 'ObjectPattern' && id.properties.some((part) => 'key' in part && isStack(part.key));
      if (takesStack && init) withHeading(init);
    },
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
 * Makes a script tell what QuickJS does not: each result that is dropped, so that a rejection which nobody
 * handles is seen; where a value that is no Error is thrown; and which error is on its way through a `finally`.
 */
export function instrument(code: string): Instrumented {
  const edits = editsOf(code);
  let script = '';
  let copied = 0;
  const placed = edits.map(({ at, text }) => {
    script += code.slice(copied, at);
    const start = script.length;
    script += text;
    copied = at;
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
