import { resolve } from 'node:path';
import type { Field } from '../../core/report.js';
import { seemsToRead } from '../../core/tool-effects.js';
import { hasType, type Tool } from '../../json/schema.js';
import { describedValues } from '../../synthesis/described.js';
import { spaced } from '../../text/words.js';
import { type Link, type Links, SURE } from './links.js';

const PLACE = /\b(paths?|files?|filename|dir|directory|folder|cwd|root|source|destination|target)\b/;
const FOLDER = /\b(dir|director(y|ies)|folders?|repo(sitory)?|cwd|root|workspace)\b/i;
const USUAL_FILES = ['README.md', 'package.json'];
const REVISION = /\b(ref|revision|commit|branch|sha)\b/;
/** In a tool that writes, a real-looking value for such a field might hit something of the user's. */
const AIMED = /\b(ids?|key|url|command|cmd|script|sql|query|to|email|recipients?)$/;

/** Other values for a field whose made-up one was not taken, the most promising first. `error` is the refusal's text. */
export function candidatesFor(tool: Tool, field: Field, links: Links, error: string, madeUp: unknown): Link[] {
  const [words, { declared }] = [spaced(field.name), field];
  const reads = seemsToRead(tool);
  const scored = (score: number, values: unknown[]) => values.map((value) => ({ value, score }));
  const texts = (...values: string[]) => values.map((value) => (hasType(declared, 'array') ? [value] : value));
  const isPlace = PLACE.test(words);
  const mayBeReal = reads || !(isPlace || AIMED.test(words));
  const isFolder = isPlace && FOLDER.test(`${words} ${spaced(tool.name)} ${declared.description ?? tool.description}`);
  const isTaken = /exist(s|ing)\b|EEXIST|duplicate/i.test(error) && typeof madeUp === 'string';
  const offeredByError = describedValues({ ...declared, description: error }).slice(0, 3);
  const usualFiles = USUAL_FILES.map((name) =>
    /absolute/i.test(`${declared.description} ${tool.description}`) ? resolve(name) : name,
  );
  return [
    ...scored(SURE + 1, isTaken ? [2, 3].map((nth) => `${madeUp}-${nth}`) : []),
    ...scored(SURE + 4, reads || (mayBeReal && field.kind === 'setting') ? offeredByError : []),
    ...scored(SURE - 2, mayBeReal ? describedValues(declared).slice(0, 3) : []),
    ...scored(isFolder ? SURE : 3, reads && isPlace ? texts('.') : []),
    ...scored(3, isPlace && typeof madeUp === 'string' ? [`${madeUp}.md`] : []),
    ...scored(2, reads && isPlace ? texts(...usualFiles) : []),
    ...scored(SURE - 3, reads && REVISION.test(words) ? texts('HEAD') : []),
    ...links.to(tool, field),
  ].sort((a, b) => b.score - a.score);
}
