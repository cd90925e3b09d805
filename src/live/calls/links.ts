import type { Field } from '../../core/report.js';
import { seemsToRead } from '../../core/tool-effects.js';
import { hasType, type Tool } from '../../json/schema.js';
import { isObject, type JsonObject, leavesOf } from '../../json/values.js';
import { secretsInValue } from '../../secrets/find.js';
import { spaced } from '../../text/words.js';
import { dataOf, textOf } from '../results/content.js';
import { creates } from './order.js';

/** A value in a result, with the key that it stood under and the keys above that. */
interface Entry {
  value: string | number;
  key: string;
  above: string;
}

interface Found extends Entry {
  source: Tool;
  /** It names something that a call of this run has made. */
  isOurs: boolean;
  /** How many values came before it under its key. If the first was not taken, the next will hardly be. */
  nth: number;
}

/** A value that one tool returned and another may take. From `SURE` on, the names leave little doubt. */
export interface Link {
  value: unknown;
  score: number;
}

export const SURE = 8;
const MOST_OF_A_KEY = 4;
const MOST_ENTRIES = 200;
const LONGEST_VALUE = 200;
const LINES_READ = 300;
const IDENTIFYING = /^(id|uuid|key|name|slug|path|route|uri|url|code|number|sha|hash|ref|title|tag|file|filename)$/;
const PATH_WORD = /^(path|file|filename|filepath|dir|directory|folder|route)$/;
const NOT_NOUNS = new Set('get list search find read show all by for of the create add new update delete'.split(' '));
/** Reading such a file would put its text into a report. */
const PRIVATE_FILE = /(^|[\\/])\.[^\\/.]|secret|credential|passw|\.(pem|key|env)$|id_rsa/i;

const wordsOf = (name: string) =>
  spaced(name)
    .split(/[^\p{L}\d]+/u)
    .filter(Boolean)
    .map((word) => word.replace(/ies$/, 'y').replace(/(?<![su])s$/, ''));

const nounsOf = (name: string) => wordsOf(name).filter((word) => !NOT_NOUNS.has(word) && !IDENTIFYING.test(word));

function* entriesIn(data: unknown, key = '', above = ''): Iterable<Entry> {
  if (typeof data === 'string' || typeof data === 'number') yield { value: data, key, above };
  else if (Array.isArray(data)) for (const item of data.slice(0, MOST_OF_A_KEY)) yield* entriesIn(item, key, above);
  else if (isObject(data))
    for (const [name, inner] of Object.entries(data).slice(0, 50)) yield* entriesIn(inner, name, `${above} ${key}`);
}

const LABELLED = /(?:^|[\s(*|])([A-Za-z][\w]*(?: [A-Za-z]+)?)\**:\**\s+[`"']?([^\s`"',|)]+)/g;
const ITEM = /^\s*(?:[-*•]|\d+[.)]|#{2,4}|\[(\w+)\])\s+(?:\d+\. )?(?:\*\*|`|\[)?([^*`:(\]]+?)(?:\*\*|`|\]|:| [-–—(]|$)/;

/** Text has no keys, so the labels and the items of its lists stand in for them. */
function* entriesInText(text: string): Iterable<Entry> {
  for (const line of text.split('\n', LINES_READ).filter(({ length }) => length < 500)) {
    for (const [, key = '', value = ''] of line.matchAll(LABELLED))
      yield { value: value.replace(/\.$/, ''), key, above: '' };
    for (const [, value = ''] of line.matchAll(/\]\(([^)\s]+)\)/g))
      yield { value, key: value.includes('://') ? 'url' : 'path', above: '' };
    const [, cell] = /^\|[\s*`]*([^|*`]*[\p{L}\d])[\s*`]*\|/u.exec(line) ?? [];
    if (cell) yield { value: cell, key: '', above: 'table' };
    const [, kind = '', item] = ITEM.exec(line) ?? [];
    const isHeading = line.startsWith('#');
    if (item) yield { value: item.trim(), key: kind, above: isHeading ? 'heading' : '' };
    else if (/^\s*[^\s:]*[\p{L}\d][^\s:]*\s*$/u.test(line)) yield { value: line.trim(), key: '', above: '' };
    for (const [, value = ''] of line.matchAll(/`([^`\s]+)`/g)) yield { value, key: '', above: 'heading' };
    for (const [, value = ''] of line.matchAll(/\b(?:id|ID) #?([\w-]*\d[\w-]*)/g))
      yield { value, key: 'id', above: '' };
  }
}

function entriesOf(result: JsonObject): Entry[] {
  const inData = [...entriesIn(dataOf(result))];
  // Some tools put their whole text into one key of the structured part.
  const isProse = inData.length <= 1 && typeof (inData[0]?.value ?? '') === 'string';
  return isProse ? [...inData, ...entriesInText(textOf(result))] : inData;
}

function isUsable({ key, value }: Entry): boolean {
  const text = String(value);
  if (!/[\p{L}\d]/u.test(text) || text.length > LONGEST_VALUE || text.includes('\n')) return false;
  return !PRIVATE_FILE.test(text) && secretsInValue({ [key]: value }).length === 0;
}

/** The items of the lists in a text, as in an answer that says what there is in place of the value that it got. */
export const itemsListedIn = (text: string): string[] =>
  text.split('\n', LINES_READ).flatMap((line) => {
    const [, value] = /^\s*[-*•] [*`]*([^\s*`]+)[*`]*\s*$/.exec(line) ?? [];
    return value !== undefined && isUsable({ key: '', above: '', value }) ? value : [];
  });

const lastWordOf = (key: string) => wordsOf(key).at(-1) ?? '';

const namesIn = (args: JsonObject) => [...entriesIn(args)].filter(({ key }) => IDENTIFYING.test(lastWordOf(key)));

/** The id of what a tool has just made: not that of its owner, one that was sent, or one among the ids of a list. */
function newIdsIn(entries: Entry[], source: Tool, args: JsonObject | undefined): Entry[] {
  const own = new Set([...wordsOf(source.name), 'data', 'result', 'created']);
  const sent = leavesOf(args);
  const ids = entries.filter(({ key }) => /^(id|uuid|key|slug)$/.test(lastWordOf(key)));
  return ids.filter(
    ({ key, above, value }) =>
      nounsOf(`${above} ${key}`).every((noun) => own.has(noun)) &&
      !sent.includes(String(value)) &&
      ids.every((other) => other.key !== key || other.above !== above || other.value === value),
  );
}

function scoreOf({ key, above, source, value }: Found, tool: Tool, field: Field): number {
  const [wanted, given] = [wordsOf(field.name), wordsOf(key)];
  const [head = '', keyHead = ''] = [wanted.at(-1), given.at(-1)];
  const about = nounsOf(field.name).length > 0 ? nounsOf(field.name) : nounsOf(tool.name);
  const context = wordsOf(`${key} ${above} ${source.name}`);
  const isRelated = about.some((noun) => context.includes(noun));
  const isPath = PATH_WORD.test(head) && (PATH_WORD.test(keyHead) || /^\S*(\/|\.[a-z]{1,5}$)/.test(String(value)));
  const isName = key === '' || IDENTIFYING.test(keyHead) || about.includes(keyHead);
  const fit = wanted.join() === given.join() ? 6 : head === keyHead ? 5 : isPath ? 4 : isName ? 2 : 0;
  if (fit === 0) return 0;
  const isPointedTo = `${tool.description} ${field.declared.description}`.includes(source.name);
  const isExact = fit === 6 && wanted.length > 1;
  return fit + (isRelated || isExact ? 3 : 0) + (isPointedTo ? 2 : 0) - (above === 'heading' ? 1 : 0);
}

function asFieldValue({ declared }: Field, value: string | number): unknown {
  const schema = hasType(declared, 'array') ? (declared.items ?? {}) : declared;
  const isNumber = hasType(schema, 'integer') || hasType(schema, 'number');
  const scalar = isNumber ? (/^\d{1,15}$/.test(String(value)) ? Number(value) : undefined) : String(value);
  return scalar !== undefined && hasType(declared, 'array') ? [scalar] : scalar;
}

/** Links the results of some tools to the arguments of others, by their names, as Schemathesis links operations. */
export class Links {
  private readonly bySource = new Map<Tool, Found[]>();

  /** `madeUp` has those of the call's `args` that firstcall invented. In a creating tool they name the new thing. */
  learn(source: Tool, result: JsonObject, args: JsonObject | undefined, madeUp: JsonObject): void {
    const isCreating = creates(source) && !seemsToRead(source);
    if (!seemsToRead(source) && !isCreating) return;
    const entries = entriesOf(result);
    const ours = isCreating ? [...newIdsIn(entries, source, args), ...namesIn(madeUp)] : [];
    const known = this.bySource.get(source) ?? [];
    for (const entry of [...ours, ...entries]) {
      if (known.length >= MOST_ENTRIES) break;
      const alike = known.filter(({ key, above }) => key === entry.key && above === entry.above);
      if (alike.length >= MOST_OF_A_KEY || alike.some(({ value }) => value === entry.value) || !isUsable(entry))
        continue;
      known.push({ ...entry, source, isOurs: ours.includes(entry), nth: alike.length });
    }
    this.bySource.set(source, known);
  }

  /** The best first. A tool that may write gets only what this run has made, so that it touches nothing of the user's. */
  to(tool: Tool, field: Field): Link[] {
    const mayTakeAny = seemsToRead(tool);
    return [...this.bySource.values()]
      .flat()
      .filter(({ isOurs, source }) => source !== tool && (mayTakeAny || isOurs))
      .map((found) => ({ value: asFieldValue(field, found.value), score: scoreOf(found, tool, field) - found.nth }))
      .filter(({ value, score }) => value !== undefined && score >= (mayTakeAny ? 1 : SURE))
      .sort((a, b) => b.score - a.score);
  }
}
