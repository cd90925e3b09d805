import { parse } from '@humanwhocodes/momoa';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { FileError, parseDocument } from '../../src/json/document.js';
import { editJson } from '../../src/json/edit.js';
import { indexPositions } from '../../src/json/positions.js';
import { isObject, valueAt } from '../../src/json/values.js';

const key = fc.constantFrom(
  'a',
  'b',
  'required',
  'x y',
  'é😀',
  'q"uote',
  "it's",
  'back\\',
  '//',
  '{[,',
  '__proto__',
  '',
);
const scalar = fc.oneof(key, fc.integer(), fc.constantFrom(true, null, 1.5, '/* text */', 'line\nbreak'));
const { object: anyObject } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 3 }, scalar, fc.array(tie('value'), { maxLength: 4 }), tie('object')),
  object: fc.array(fc.tuple(key, tie('value')), { maxLength: 4 }).map(Object.fromEntries),
}));

const SPACES = ['', ' ', '\t', '\n  ', '\r\n\t', '\n\n'];
const COMMENTS = [' // a, "note"\n', ' /* } */ ', '/* two\r\nlines */'];

/** A value as text, with each choice of spacing, comments, quotes and trailing commas made by the dice. */
function written(value, isLoose, dice) {
  const pick = (choices) => choices[dice.next().value % choices.length];
  const gap = () => pick(isLoose ? [...SPACES, ...COMMENTS] : SPACES);
  const single = (text) => `'${JSON.stringify(text).slice(1, -1).replaceAll("'", "\\'")}'`;
  const text = (words) => pick([JSON.stringify(words), ...(isLoose ? [single(words)] : [])]);
  const name = (words) => pick([text(words), ...(isLoose && /^\w+$/.test(words) ? [words] : [])]);
  const joined = (parts) =>
    parts.map((part) => gap() + part + gap()).join(',') + (isLoose && parts.length > 0 ? pick(['', ',']) : '') + gap();
  function write(inner) {
    if (Array.isArray(inner)) return `[${joined(inner.map(write))}]`;
    if (!isObject(inner)) return typeof inner === 'string' ? text(inner) : String(inner);
    return `{${joined(Object.entries(inner).map(([key, item]) => `${name(key)}${gap()}:${gap()}${write(item)}`))}}`;
  }
  return gap() + write(value) + gap();
}

const anyDocument = fc
  .tuple(anyObject, fc.boolean(), fc.iterator(fc.nat(), { minLength: Infinity }))
  .map(([value, isLoose, dice]) => ({ value, isLoose, text: written(value, isLoose, dice) }));

const pathsIn = (value, path = []) => [
  path,
  ...Object.entries(typeof value === 'object' ? (value ?? {}) : {}).flatMap(([key, inner]) =>
    pathsIn(inner, [...path, key]),
  ),
];
const read = (text) => parseDocument('/f.json', text);
const treeOf = (text) => parse(text, { mode: 'json5' }).body;
const keyOf = ({ name }) => name.value ?? name.name;
const holds = (property) => fc.assert(property, { numRuns: 1000 });

test('the reader gives the value, however it is spelled', () =>
  holds(
    fc.property(anyDocument, ({ text, value }) => {
      expect(JSON.stringify(read(text).value)).toBe(JSON.stringify(value));
    }),
  ));

test('the reader reads a damaged file, or names a line of it', () =>
  holds(
    fc.property(anyDocument, fc.nat(), fc.nat(3), fc.string({ maxLength: 2 }), ({ text }, n, cut, junk) => {
      const at = n % text.length;
      const damaged = text.slice(0, at) + junk + text.slice(at + cut);
      try {
        indexPositions(read(damaged).text)(['a', 'b']);
      } catch (error) {
        expect(error).toBeInstanceOf(FileError);
        expect(error.location.line).toBeLessThanOrEqual(damaged.split(/\r\n|[\r\n]/).length);
      }
    }),
  ));

test("positions are those of the parser's own tree", () =>
  holds(
    fc.property(anyDocument, ({ text }) => {
      const positionOf = indexPositions(text);
      function visit(node, path) {
        for (const [index, entry] of (node.members ?? node.elements ?? []).entries()) {
          const inner = [...path, entry.name ? keyOf(entry) : index];
          const before = text.slice(0, entry.loc.start.offset).split('\n');
          expect(positionOf(inner)).toEqual({ line: before.length, column: before.at(-1).length + 1 });
          visit(entry.value, inner);
        }
      }
      visit(treeOf(text), []);
    }),
  ));

/** Each edit that can be made to a key, with what it should do to the entries of its object. */
function editsOf(root, path) {
  const [name, value] = [path.at(-1), valueAt(root, path)];
  const replaced =
    (...entries) =>
    (all) =>
      all.flatMap((entry) => (entry[0] === name ? entries : [entry]));
  const item = Array.isArray(value) ? value.findIndex((inner) => typeof inner === 'string') : -1;
  return [
    [{ path, removeKey: true }, replaced()],
    [{ path, renameTo: 'new' }, replaced(['new', value])],
    [{ path, set: { a: ['\\S'] } }, replaced([name, { a: ['\\S'] }])],
    [{ path: [...path.slice(0, -1), 'new'], set: 1 }, (all) => [...all, ['new', 1]]],
    typeof value === 'string' && [{ path, before: '"', after: "'\\" }, replaced([name, `"${value}'\\`])],
    item >= 0 && [{ path, removeItem: value[item] }, replaced([name, value.toSpliced(item, 1)])],
  ].filter(Boolean);
}

test('an edit changes its own value, and nothing outside its own object', () =>
  holds(
    fc.property(anyDocument, fc.nat(), ({ text, value, isLoose }, n) => {
      const paths = pathsIn(value).filter((path) => path.length > 0 && isObject(valueAt(value, path.slice(0, -1))));
      fc.pre(paths.length > 0);
      const path = paths[n % paths.length];
      const parent = valueAt(value, path.slice(0, -1));
      const child = (node, key) => (node.elements?.[key] ?? node.members.find((entry) => keyOf(entry) === key)).value;
      const { start, end } = path.slice(0, -1).reduce(child, treeOf(text)).loc;
      for (const [edit, change] of editsOf(value, path)) {
        const edited = editJson(text, [edit]);
        const expected = JSON.stringify(value, (_, inner) =>
          inner === parent ? Object.fromEntries(change(Object.entries(parent))) : inner,
        );
        expect(JSON.stringify(isLoose ? read(edited).value : JSON.parse(edited))).toBe(expected);
        expect(edited.startsWith(text.slice(0, start.offset + 1))).toBe(true);
        expect(edited.endsWith(text.slice(end.offset - 1))).toBe(true);
      }
    }),
  ));
