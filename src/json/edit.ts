import {
  type ArrayNode,
  type ElementNode,
  type MemberNode,
  type Node,
  type ObjectNode,
  parse,
  type Token,
  type ValueNode,
} from '@humanwhocodes/momoa';
import { isObject, type JsonPath } from './values.js';

export type Edit = { path: JsonPath } & (
  | { set: unknown }
  | { renameTo: string }
  | { removeKey: true }
  /** From the list at `path`. */
  | { removeItem: string }
  /** To the list at `path`, which is made if there is none. */
  | { addItem: string }
  /** Around the text at `path`, whose own spelling stays. */
  | { before: string; after: string }
);

type Container = ObjectNode | ArrayNode;
type Entry = MemberNode | ElementNode;

const startOf = (node: Node | Token) => node.loc.start.offset;
const endOf = (node: Node | Token) => node.loc.end.offset;
const splice = (text: string, from: number, to: number, insert = '') => text.slice(0, from) + insert + text.slice(to);
const parseWithTokens = (text: string) => parse(text, { mode: 'json5', tokens: true });

const keyOf = ({ name }: MemberNode) => (name.type === 'String' ? name.value : name.name);
const entriesOf = (node: Container): Entry[] => (node.type === 'Object' ? node.members : node.elements);

function childOf(node: ValueNode, key: string | number): Entry | undefined {
  if (node.type === 'Array') return node.elements[Number(key)];
  // Of repeated keys, the last one counts.
  return node.type === 'Object' ? node.members.findLast((member) => keyOf(member) === key) : undefined;
}

function onOneLine(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(onOneLine).join(', ')}]`;
  if (!isObject(value) || Object.keys(value).length === 0) return JSON.stringify(value);
  return `{ ${Object.entries(value)
    .map(([key, inner]) => `${JSON.stringify(key)}: ${onOneLine(inner)}`)
    .join(', ')} }`;
}

function spaceBefore(text: string, at: number): string {
  let from = at;
  while (from > 0 && /\s/.test(text.charAt(from - 1))) from--;
  return text.slice(from, at);
}

/** Adds an entry after the last one, laid out as that one is. */
function addEntry(text: string, container: Container, tokens: Token[], entry: string): string {
  const last = entriesOf(container).at(-1);
  if (!last) return splice(text, startOf(container) + 1, startOf(container) + 1, entry);
  // A list's first item has no space before it to copy.
  const isTight = container.type === 'Array' && startOf(last) === startOf(container) + 1;
  const gap = isTight ? ' ' : spaceBefore(text, startOf(last)).replace(/^\s*?(\r?\n[^\r\n]*)$/, '$1');
  const following = tokens.filter((token) => startOf(token) >= endOf(last) && endOf(token) < endOf(container));
  const hasTrailingComma = following.some(({ type }) => type === 'Comma');
  // A comment on the last entry's line stays with that entry.
  const lineEnd = following.findLast((token) => token.type === 'Comma' || token.loc.start.line === last.loc.end.line);
  const at = endOf(lineEnd ?? last);
  const lead = lineEnd?.type === 'LineComment' && !gap.includes('\n') ? '\n' : gap;
  const added = splice(text, at, at, lead + entry + (hasTrailingComma ? ',' : ''));
  return hasTrailingComma ? added : splice(added, endOf(last), endOf(last), ',');
}

function addMember(text: string, object: ObjectNode, tokens: Token[], key: string, value: unknown): string {
  const last = object.members.at(-1);
  const colon = last && /^\s*:\s?/.exec(text.slice(endOf(last.name)))?.[0];
  return addEntry(text, object, tokens, `${JSON.stringify(key)}${colon ?? ': '}${onOneLine(value)}`);
}

/** Removes an entry and one comma. Comments stay. */
function removeEntry(text: string, container: Container, tokens: Token[], entry: Entry): string {
  const entries = entriesOf(container);
  const next = entries[entries.indexOf(entry) + 1];
  const previous = entries[entries.indexOf(entry) - 1];
  const commaIn = (from: number, to: number) =>
    tokens.find((token) => token.type === 'Comma' && startOf(token) >= from && startOf(token) < to);
  const after = commaIn(endOf(entry), next ? startOf(next) : endOf(container));
  const comma = after ?? (previous && commaIn(endOf(previous), startOf(entry)));
  const isClean = (from: number, to: number) => /^\s*,?\s*$/.test(text.slice(from, to));

  if (next && isClean(endOf(entry), startOf(next))) return splice(text, startOf(entry), startOf(next));
  if (
    entries.length === 1 &&
    isClean(startOf(container) + 1, startOf(entry)) &&
    isClean(endOf(entry), endOf(container) - 1)
  ) {
    return splice(text, startOf(container) + 1, endOf(container) - 1);
  }
  // The line break before the entry goes with it only if another follows, since it may be what ends a comment.
  const space = spaceBefore(text, startOf(entry));
  const endsLine = /^[ \t]*,?[ \t]*\r?\n/.test(text.slice(endOf(entry)));
  const from = startOf(entry) - (endsLine || !space.includes('\n') ? space.length : 0);
  const cuts: [number, number][] = [
    [from, endOf(entry)],
    ...(comma ? [[startOf(comma), endOf(comma)] as [number, number]] : []),
  ];
  return cuts.sort((a, b) => b[0] - a[0]).reduce((rest, [start, end]) => splice(rest, start, end), text);
}

/** Applies an edit to a key of the one object that the text holds. */
function editMember(text: string, edit: Edit): string {
  const { body: object, tokens = [] } = parseWithTokens(text);
  const key = String(edit.path[0]);
  if (object.type !== 'Object') throw new Error(`there is no object around "${key}"`);
  const member = childOf(object, key) as MemberNode | undefined;
  if ('set' in edit) {
    return member
      ? splice(text, startOf(member.value), endOf(member.value), onOneLine(edit.set))
      : addMember(text, object, tokens, key, edit.set);
  }
  if ('addItem' in edit) {
    if (!member) return addMember(text, object, tokens, key, [edit.addItem]);
    if (member.value.type !== 'Array') throw new Error(`"${key}" is no list`);
    return addEntry(text, member.value, tokens, JSON.stringify(edit.addItem));
  }
  if (!member) throw new Error(`there is no key "${key}"`);
  if ('renameTo' in edit) return splice(text, startOf(member.name), endOf(member.name), JSON.stringify(edit.renameTo));
  if ('removeKey' in edit) return removeEntry(text, object, tokens, member);
  const { value } = member;
  if ('removeItem' in edit) {
    const listText = text.slice(startOf(value), endOf(value));
    const { body: list, tokens: listTokens = [] } = parseWithTokens(listText);
    const item =
      list.type === 'Array' &&
      list.elements.find((element) => element.value.type === 'String' && element.value.value === edit.removeItem);
    if (!item || list.type !== 'Array') throw new Error(`"${key}" has no item "${edit.removeItem}"`);
    return splice(text, startOf(value), endOf(value), removeEntry(listText, list, listTokens, item));
  }
  const isSingleQuoted = text[startOf(value)] === "'";
  const escaped = (words: string) =>
    JSON.stringify(words)
      .slice(1, -1)
      .replaceAll("'", isSingleQuoted ? "\\'" : "'");
  const [open, close] = [startOf(value) + 1, endOf(value) - 1];
  return splice(splice(text, close, close, escaped(edit.after)), open, open, escaped(edit.before));
}

/** The new text of one value. Each object is parsed again on its own, so many edits do not cost many whole parses. */
function rewritten(text: string, node: ValueNode, edits: readonly Edit[]): string {
  const deeper = new Map<Entry, Edit[]>();
  for (const edit of edits.filter(({ path }) => path.length > 1)) {
    const [key = '', ...path] = edit.path;
    const child = childOf(node, key);
    if (!child) throw new Error(`there is no key "${key}"`);
    deeper.getOrInsert(child, []).push({ ...edit, path });
  }
  let [result, at] = ['', startOf(node)];
  for (const [{ value }, inner] of [...deeper].sort(([a], [b]) => startOf(a) - startOf(b))) {
    result += text.slice(at, startOf(value)) + rewritten(text, value, inner);
    at = endOf(value);
  }
  return edits.filter(({ path }) => path.length === 1).reduce(editMember, result + text.slice(at, endOf(node)));
}

/** Edits JSON or JSON5, changing only the bytes that it must. */
export function editJson(text: string, edits: readonly Edit[]): string {
  const { body } = parse(text, { mode: 'json5' });
  return splice(text, startOf(body), endOf(body), rewritten(text, body, edits));
}
