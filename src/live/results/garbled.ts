import type { Tool } from '../../json/schema.js';
import type { JsonObject } from '../../json/values.js';
import { textOf } from './content.js';

const CODE = /```[\s\S]*?(```|$)|`[^`\n]*`/g;
const OBJECT_AS_TEXT = /\[object (Object|Promise|Map|Set)\]|<[\w.]+ object at 0x[\da-f]+>/;
/** These words where a value would stand: not in a sentence about them, a type such as `T | undefined`, or code. */
const MISSING_VALUE =
  /(?<![\w.']|[|=!<(?&] ?|\b(is|be|or|an?|the|of|to|if|not|returns?|[Dd]efault\w*|[Tt]ype)\W{1,4})(NaN|undefined|Invalid Date)(?!\w| ?[|=;>('?&]| (behaviou?r|variables?|values?|is|if|when|or)\b)/;
/** Longer text is a document, where those words are more likely its own. */
const LONGEST_SUMMARY = 2000;
const LONGEST_LINE = 200;

/** Where an answer has an object, or a value that the program did not have, printed as text. */
export function garbledPart(result: JsonObject, tool: Tool, args: JsonObject = {}): string | undefined {
  const text = (textOf(result) || JSON.stringify(result.structuredContent ?? '')).replace(CODE, '');
  const [part] = OBJECT_AS_TEXT.exec(text) ?? (text.length <= LONGEST_SUMMARY ? MISSING_VALUE.exec(text) : null) ?? [];
  if (part === undefined || JSON.stringify([args, tool.description]).includes(part)) return undefined;
  const line = text.split('\n').find((candidate) => candidate.includes(part)) ?? part;
  return line.length > LONGEST_LINE ? part : line.trim();
}
