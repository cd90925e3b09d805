import { isBlank, isObject, type JsonObject, shallowJsonIn } from '../json/values.js';
import { spaced } from '../text/words.js';

/** Longer text that opens like an error is more likely a document about one. */
const LONGEST_ERROR = 1000;
const ERROR_OPENING =
  /^[^\w:]*(\w*(error|exception)\b( \d+)?\s*[:(\n-]|(an? (\w+ )?)?error (occurred|while|when|[a-z]+ing)\b|failed to\b|(\w+ )?(request|call) failed\b|(unable to|could not|couldn't) (connect|fetch|reach|retrieve|load|authenticate)\b|traceback \(|(HTTP )?[45]\d\d (unauthori|forbidden|bad |internal|service|too many))/i;
const NOTHING_FOUND = /^\W*(no|0|found (no|0)|nothing)\b[^\n]{0,200}$/i;
/** Keys that say how a call went, and hold none of its answer. */
const BOOKKEEPING =
  /\b(status|ok|success|count|total|page|limit|offset|cursor|next|more|token|truncated|incomplete results|object|type|took|query|message|note|notice|reason)$/;

const blocksOf = ({ content }: JsonObject): JsonObject[] => (Array.isArray(content) ? content.filter(isObject) : []);

const STACK_FRAME = /^[ \t]+(at |File ").*$/gm;

const wordsIn = (text: string) => text.toLowerCase().match(/[\p{L}\d]{2,}/gu) ?? [];

export const textOf = (result: JsonObject): string =>
  blocksOf(result)
    .flatMap(({ text }) => (typeof text === 'string' ? [text] : []))
    .join('\n')
    .trim();

/** The failure that a result shows, although it does not set `isError`. */
export function failureIn(result: JsonObject, args: JsonObject = {}): string | undefined {
  const text = textOf(result);
  // A tool that is asked for an "error" message, or to repeat one, has not failed.
  const opening = wordsIn(text)[0];
  if (Object.values(args).some((value) => typeof value === 'string' && opening && wordsIn(value)[0] === opening))
    return undefined;
  const inText = shallowJsonIn(text);
  const data = result.structuredContent ?? inText;
  const said = text.replace(STACK_FRAME, '');
  if (said.length <= LONGEST_ERROR && inText === undefined && ERROR_OPENING.test(said)) return text;
  if (!isObject(data) || JSON.stringify(data).length > LONGEST_ERROR) return undefined;
  const { error, ...rest } = data;
  const isAllThereIs = Object.entries(rest).every(
    ([key, value]) => isBlank(value) || BOOKKEEPING.test(spaced(key)) || /code|detail/i.test(key),
  );
  const saysFailed =
    (error && !isBlank(error)) || data.status === 'error' || data.success === false || data.ok === false;
  return saysFailed && isAllThereIs ? text || JSON.stringify(data) : undefined;
}

function holdsNothing(data: unknown): boolean {
  if (!isObject(data)) return isBlank(data);
  const answers = Object.entries(data).filter(([key]) => !BOOKKEEPING.test(spaced(key)));
  // `{"status": "ok"}` is all that some tools have to say.
  return answers.length === 0 ? isBlank(data) : answers.every(([, value]) => holdsNothing(value));
}

export function isEmptyResult(result: JsonObject): boolean {
  if (blocksOf(result).some(({ type }) => type !== 'text')) return false;
  const { structuredContent } = result;
  const text = textOf(result);
  const data = shallowJsonIn(text);
  const textIsEmpty = data === undefined ? text === '' || NOTHING_FOUND.test(text) : holdsNothing(data);
  return textIsEmpty && (structuredContent === undefined || holdsNothing(structuredContent));
}

/** Whether a model that is shown the structured part alone would miss the answer. */
export function isAnswerOnlyInText(result: JsonObject): boolean {
  const { structuredContent: data } = result;
  if (data === undefined) return false;
  const [text, json] = [textOf(result), JSON.stringify(data)];
  const structuredWords = new Set(wordsIn(json));
  const words = wordsIn(text);
  const lacking = words.filter((word) => !structuredWords.has(word)).length;
  const isBare = isObject(data) && Object.keys(data).every((key) => BOOKKEEPING.test(spaced(key)));
  return lacking * 2 > words.length && (isBare ? lacking > 1 : text.length > 4 * json.length);
}
