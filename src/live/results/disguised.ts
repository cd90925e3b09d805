import type { Tool } from '../../json/schema.js';
import { isBlank, isObject, type JsonObject } from '../../json/values.js';
import { propertiesOf, requiredOf } from '../../json/walk.js';
import { spaced } from '../../text/words.js';
import { blocksOf, dataOf, isBookkeeping, jsonInText, textOf, wordsIn } from './content.js';

/** Longer text that opens like an error is more likely a document about one. */
const LONGEST_ERROR = 1000;
const ERROR_OPENING =
  /^[^\w:]*(\w*(error|exception)\b( \d+)?\s*[:(\n-]|(an? (\w+ )?)?error (occurred|has occurred|while|when|[a-z]+ing)\b|internal (server )?error\b|failed to\b|(\w+ )?(request|call) failed\b|(unable to|could not|couldn't) (connect|fetch|reach|retrieve|load|authenticate)\b|traceback \(|(HTTP )?[45]\d\d (unauthori|forbidden|bad |internal|service|too many))/i;
const STACK_FRAME = /^[ \t]+(at |File ").*$/gm;
const ERROR_DETAIL = /\b(errors?|code|details?|stack|timestamp|hints?|suggestions?|help)\b/;

/** A tool that reports on errors, runs checks or commands, or hands over stored text as it is. */
const RETURNS_ERRORS =
  /\b(errors?|exceptions?|logs?|traces?|diagnostics?|incidents?|alerts?|stderr|console|lint\w*|validates?|health\w*|tail|cat)\b|\b(read|get|show|return|view)s?\b.*\b(files?|contents?|notes?|lines?|clipboard|comments?|messages?)\b/;

const flagsError = (object: JsonObject) =>
  Object.entries(object).some(([key, value]) => /^is[_-]?error$/i.test(key) && value === true);

const saysFailed = (data: JsonObject) =>
  [data.error, data.errors].some((error) => error && !isBlank(error)) ||
  /^(error|fail(ed|ure)?)$/i.test(String(data.status)) ||
  [data.status, data.statusCode].some((status) => typeof status === 'number' && status >= 400 && status < 600) ||
  data.success === false ||
  data.ok === false;

/** Whether data says that it failed, and holds nothing but the account of that and the arguments. */
function isErrorReport(data: unknown, { inputSchema }: Tool): boolean {
  if (!isObject(data) || JSON.stringify(data).length > LONGEST_ERROR) return false;
  const isAboutError = ([key, value]: [string, unknown]) =>
    isBlank(value) ||
    isBookkeeping(key) ||
    ERROR_DETAIL.test(spaced(key)) ||
    (!/\bid$/.test(spaced(key)) && key in propertiesOf(inputSchema));
  return saysFailed(data) && Object.entries(data).every(isAboutError);
}

function readsLikeError(result: JsonObject): boolean {
  const said = textOf(result).replace(STACK_FRAME, '');
  return said.length <= LONGEST_ERROR && jsonInText(result) === undefined && ERROR_OPENING.test(said);
}

export function returnsErrors({ name, description }: Tool): boolean {
  const [purpose = ''] = String(description ?? '').split(/[.\n]/, 1);
  return [name, purpose].some((words) => RETURNS_ERRORS.test(spaced(words)));
}

/** Whether an error's text is what was asked for: the caller's own words, or what the tool is there to return. */
function isTheData(text: string, tool: Tool, args: JsonObject): boolean {
  const sent = Object.values(args).filter((value): value is string => typeof value === 'string' && !isBlank(value));
  if (sent.some((value) => wordsIn(value)[0] === wordsIn(text)[0])) return true;
  // A stored text would hardly repeat the argument that named it, and an error about that argument does.
  return returnsErrors(tool) && !sent.some((value) => text.includes(value));
}

/** The failure that a result shows, although it does not set `isError`. */
export function failureIn(result: JsonObject, tool: Tool, args: JsonObject = {}): string | undefined {
  const data = dataOf(result);
  const text = textOf(result) || JSON.stringify(data ?? result);
  const { content: _content, structuredContent: _structured, ...beside } = result;
  // The flag is misspelt, or is one level too deep: no client sees it there.
  const isFlagged = [beside, result._meta, data, ...blocksOf(result)].filter(isObject).some(flagsError);
  // A call that lacks a required field has no data to get, so any error in the answer is about the call.
  const isIncomplete = requiredOf(tool.inputSchema).some((name) => !Object.hasOwn(args, name));
  if (isFlagged || saysFailed(beside) || (isIncomplete && isObject(data) && saysFailed(data))) return text;
  return (readsLikeError(result) || isErrorReport(data, tool)) && !isTheData(text, tool, args) ? text : undefined;
}
