import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Field } from '../../core/report.js';
import { seemsToRead } from '../../core/tool-effects.js';
import { hasType, type Tool } from '../../json/schema.js';
import { leavesOf } from '../../json/values.js';
import { namesField } from '../../rules/observed/words.js';
import { describedValues } from '../../synthesis/described.js';
import { makeText, PLAIN_TEXT } from '../../synthesis/scalars.js';
import { spaced } from '../../text/words.js';
import { itemsListedIn, type Link, type Links, SURE } from './links.js';
import { FOLDER, isPlace, mayBePlace } from './places.js';

const USUAL_FILES = ['README.md', 'package.json'];
const EXTENSION = /(?<=^|[\s(*"'`])\.[a-z][a-z\d]{1,4}\b/;
const REVISION = /\b(ref|revision|commit|branch|sha)\b/;
/** In a tool that writes, a real-looking value for such a field might hit something of the user's. */
const AIMED = /\b(ids?|key|url|command|cmd|script|sql|query|to|email|recipients?)$/;

/** What an error calls a value, as "Ref" in "Ref 'example' did not resolve". A field's own name may say less. */
function nounFor(value: unknown, error: string): string | undefined {
  const [leaf] = leavesOf(value);
  const at = leaf ? error.indexOf(leaf) : -1;
  return /(\w+):? ["'`]?$/.exec(error.slice(Math.max(0, at - 40), Math.max(0, at)))?.[1];
}

/** Paths in the form that the tool asks for. A new one lies in the temporary folder, under a name of firstcall's own. */
function pathsFor(tool: Tool, field: Field, error: string): { value: string; score: number }[] {
  const [words, { description }] = [spaced(field.name), field.declared];
  const said = `${error} ${words} ${description} ${tool.description}`;
  const isAbsolute = /absolute/i.test(said);
  const extension = EXTENSION.exec(said)?.[0];
  const stem = isAbsolute ? join(tmpdir(), `${PLAIN_TEXT}-firstcall`) : PLAIN_TEXT;
  const isFolder = FOLDER.test(`${words} ${spaced(tool.name)} ${description ?? tool.description}`);
  const existing = [{ value: '.', score: isFolder ? SURE : 3 }, ...USUAL_FILES.map((value) => ({ value, score: 2 }))];
  return [
    ...(seemsToRead(tool) ? existing : []).map(({ value, score }) => ({
      value: isAbsolute ? resolve(value) : value,
      score,
    })),
    { value: stem + (extension ?? '.md'), score: extension ? 5 : 3 },
    ...(isAbsolute ? [{ value: stem, score: 4 }] : []),
  ];
}

/** Other values for a field whose made-up one was not taken, the most promising first. `error` is the refusal's text. */
export function candidatesFor(tool: Tool, field: Field, links: Links, error: string, madeUp: unknown): Link[] {
  const [words, { declared }] = [spaced(field.name), field];
  const reads = seemsToRead(tool);
  const scored = (score: number, values: unknown[]) => values.map((value) => ({ value, score }));
  const shaped = (text: string) => (hasType(declared, 'array') ? [text] : text);
  const mayBeReal = reads || !(mayBePlace(field) || AIMED.test(words));
  const isTaken = /exist(s|ing)\b|EEXIST|duplicate/i.test(error) && typeof madeUp === 'string';
  const asErrorDescribes = { ...declared, description: error };
  const offeredByError = [...describedValues(asErrorDescribes), ...itemsListedIn(error).map(shaped)].slice(0, 3);
  const noun = nounFor(madeUp, error) ?? (namesField(error, field.name) ? field.name : undefined);
  const remade = noun && makeText(asErrorDescribes, noun, 0);
  return [
    ...scored(SURE + 1, isTaken ? [2, 3].map((nth) => `${madeUp}-${nth}`) : []),
    ...scored(SURE + 4, reads || (mayBeReal && field.kind === 'setting') ? offeredByError : []),
    ...scored(SURE - 2, mayBeReal ? describedValues(declared).slice(0, 3) : []),
    ...scored(SURE - 2, mayBeReal && remade && remade !== PLAIN_TEXT ? [shaped(remade)] : []),
    ...(isPlace(field) ? pathsFor(tool, field, error) : []).map((path) => ({ ...path, value: shaped(path.value) })),
    ...scored(SURE - 3, reads && REVISION.test(`${words} ${spaced(noun ?? '')}`) ? [shaped('HEAD')] : []),
    ...links.to(tool, field),
  ].sort((a, b) => b.score - a.score);
}
