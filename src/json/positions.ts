import { evaluate, parse } from '@humanwhocodes/momoa';
import type { JsonPath } from './values.js';

export interface Position {
  line: number;
  column: number;
}

interface Entry extends Position {
  children?: Map<string, Entry>;
}

const TOKEN =
  /"[^"\\]*(?:\\[\s\S][^"\\]*)*"|'[^'\\]*(?:\\[\s\S][^'\\]*)*'|\/\/.*|\/\*[\s\S]*?\*\/|[{}[\],]|[^\s{}[\],:"'/]+/y;

const keyOf = (token: string): string => {
  if (token[0] !== '"' && token[0] !== "'") return token;
  return token.includes('\\') ? String(evaluate(parse(token, { mode: 'json5' }))) : token.slice(1, -1);
};

/**
 * Indexes where each key and list item of well-formed JSON or JSON5 starts.
 * A syntax tree gives the same answers, but building one costs more than all the rest of a check.
 */
export function indexPositions(text: string): (path: JsonPath) => Position {
  const document: Entry = { line: 1, column: 1 };
  const open: { children: Map<string, Entry>; isList: boolean }[] = [];
  let [current, line, lineStart, startsEntry] = [document, 1, 0, false];

  for (let at = 0; at < text.length;) {
    const code = text.charCodeAt(at);
    if (code <= 32 || code === 58) {
      at++;
      if (code === 10 || (code === 13 && text.charCodeAt(at) !== 10)) [line, lineStart] = [line + 1, at];
      continue;
    }
    TOKEN.lastIndex = at;
    const end = TOKEN.test(text) ? TOKEN.lastIndex : at + 1;
    const first = text[at];
    const container = open[open.length - 1];
    if (first === '/') {
      for (let inside = at; inside < end; inside++)
        if (text[inside] === '\n') [line, lineStart] = [line + 1, inside + 1];
    } else if (first === '}' || first === ']') {
      open.pop();
      startsEntry = false;
    } else if (first === ',') {
      startsEntry = true;
    } else {
      if (startsEntry && container) {
        current = { line, column: at - lineStart + 1 };
        container.children.set(container.isList ? `${container.children.size}` : keyOf(text.slice(at, end)), current);
      }
      startsEntry = first === '{' || first === '[';
      if (startsEntry) {
        current.children = new Map();
        open.push({ children: current.children, isList: first === '[' });
      }
    }
    at = end;
  }

  return (path) => {
    let nearest = document;
    for (const key of path) {
      const child = nearest.children?.get(String(key));
      if (!child) break;
      nearest = child;
    }
    return { line: nearest.line, column: nearest.column };
  };
}
