import { tokensIn } from '../../hosts/tokens.js';
import { isBlank, isObject, type JsonObject, shallowJsonIn } from '../../json/values.js';
import { blocksOf, dataOf, isBookkeeping, textOf, wordsIn } from './content.js';

const NOTHING_FOUND = /^\W*(no|0|found (no|0)|nothing)\b[^\n]{0,200}$/i;

function holdsNothing(data: unknown): boolean {
  if (!isObject(data)) return isBlank(data);
  const answers = Object.entries(data).filter(([key]) => !isBookkeeping(key));
  // `{"status": "ok"}` is all that some tools have to say.
  return answers.length === 0 ? isBlank(data) : answers.every(([, value]) => holdsNothing(value));
}

export function isEmptyResult(result: JsonObject): boolean {
  if (blocksOf(result).some(({ type, text }) => type !== 'text' || typeof text !== 'string')) return false;
  const { structuredContent } = result;
  const text = textOf(result);
  const data = shallowJsonIn(text);
  const textIsEmpty = data === undefined ? text === '' || NOTHING_FOUND.test(text) : holdsNothing(data);
  return textIsEmpty && (structuredContent === undefined || holdsNothing(structuredContent));
}

function listsIn(data: unknown): unknown[][] {
  if (Array.isArray(data)) return [data];
  return isObject(data) ? Object.values(data).flatMap(listsIn) : [];
}

/** How many rows an answer has, where it holds exactly one list: in its data, or as lines numbered from 1. */
export function rowCountOf(result: JsonObject): number | undefined {
  const data = dataOf(result);
  if (data !== undefined) {
    const lists = listsIn(data);
    return lists.length === 1 ? lists[0]?.length : undefined;
  }
  const numbers = textOf(result).match(/^\d+(?=[.)] )/gm);
  return numbers?.every((number, at) => Number(number) === at + 1) ? numbers.length : undefined;
}

/** A host shows its model the text or the structured part, so the larger counts. Media are not read as text. */
export function tokensOf(result: JsonObject): number {
  const embedded = blocksOf(result).map(({ resource }) => (isObject(resource) ? (resource.text ?? '') : ''));
  return Math.max(tokensIn(textOf(result) + embedded.join('')), tokensIn(result.structuredContent ?? ''));
}

/** Whether a model that is shown the structured part alone would miss the answer. */
export function isAnswerOnlyInText(result: JsonObject): boolean {
  const { structuredContent: data } = result;
  if (data === undefined) return false;
  const [text, json] = [textOf(result), JSON.stringify(data)];
  const structuredWords = new Set(wordsIn(json));
  const words = wordsIn(text);
  const lacking = words.filter((word) => !structuredWords.has(word)).length;
  const isBare = isObject(data) && Object.keys(data).every(isBookkeeping);
  return lacking * 2 > words.length && (isBare ? lacking > 1 : text.length > 4 * json.length);
}
