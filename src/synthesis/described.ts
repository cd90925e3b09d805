import { hasType, type Schema } from '../json/schema.js';
import { isBlank, isObject, shallowJsonIn } from '../json/values.js';
import { asSchema } from './flatten.js';

/** A value that a description offers for its field. */
export interface DescribedValue {
  value: unknown;
  /** It is written out as JSON or in quotes, so an agent would copy it as it stands. */
  isLiteral: boolean;
}

const LONGEST_DESCRIPTION = 2000;
const EXAMPLE_MARK =
  /\b(?:e\. ?g\b\.?|eg[.:]|z\. ?B\.|for (?:example|instance)\b|such as\b|examples?:|like(?= ["'`]))|例如|比如|如[:：]/gi;
const CHOICE_MARK =
  /\b(?:one of|(?:options|values|formats|available|supported|valid)(?: \w+){0,2}(?: \(\d+\))?(?: are| include|:)|did you mean|defaults?(?: to| is|:))/gi;
const QUOTED = /(?<!\w)(?:"([^"\n]+)"|'([^'\n]+)'|`([^`\n]+)`|“([^”\n]+)”)(?!\w)/g;
const CLAUSE_END = /\.\s|\.$|[?;\n)）。]| [-–—] /;
/** A bare word may be the start of a sentence, so only a few short words pass for a value. */
const PLAIN_VALUE = /^(?!(a|an|the|if|when|for|to|etc)\b)[^\s<>{}…]+( [^\s<>{}…]+){0,2}$/i;

/** The JSON lists and objects that a text spells out, outermost only. */
function jsonLiteralsIn(text: string): unknown[] {
  const found: unknown[] = [];
  let [start, depth] = [0, 0];
  for (const { 0: bracket, index } of text.matchAll(/[[\]{}]/g)) {
    if ('[{'.includes(bracket)) start = depth++ === 0 ? index : start;
    else if (depth > 0 && --depth === 0) found.push(shallowJsonIn(text.slice(start, index + 1)));
  }
  return found.filter((value) => !isBlank(value));
}

/** The texts that follow a mark such as "e.g.", up to the end of its clause. */
function textsAfter(description: string, mark: RegExp): DescribedValue[] {
  return [...description.matchAll(mark)].flatMap((match): DescribedValue[] => {
    const rest = description.slice(match.index + match[0].length).replace(/^[\s,:：(-]+/, '');
    const { length } = rest.replace(QUOTED, (quoted) => 'x'.repeat(quoted.length)).split(CLAUSE_END, 1)[0] ?? '';
    const clause = rest.slice(0, length);
    if (/^[[{]/.test(clause)) return [];
    const quoted = [...clause.matchAll(QUOTED)].map((parts) => parts.slice(1).join(''));
    if (quoted.length > 0) return quoted.map((value) => ({ value, isLiteral: /^["'`“]/.test(clause) }));
    const words = clause
      .split(/,\s|[，、|]| or | and /)
      .map((word) => word.replace(/ (for|=|means) .*| \(.*/, '').trim());
    return words.filter((word) => PLAIN_VALUE.test(word)).map((value) => ({ value, isLiteral: false }));
  });
}

function asType(schema: Schema, { value, isLiteral }: DescribedValue): DescribedValue[] {
  if (hasType(schema, 'string') || schema.type === undefined) return [{ value, isLiteral }];
  if (hasType(schema, 'number') || hasType(schema, 'integer'))
    return /^-?\d+(\.\d+)?$/.test(String(value)) ? [{ value: Number(value), isLiteral: true }] : [];
  if (!hasType(schema, 'array')) return [];
  const items = asType(asSchema(schema.items), { value, isLiteral });
  return items.map((item) => ({ value: [item.value], isLiteral: false }));
}

const descriptionOf = ({ description }: Schema) =>
  typeof description === 'string' ? description.slice(0, LONGEST_DESCRIPTION) : '';

/** The examples in a field's description, as in "IANA name, e.g. Asia/Shanghai". They may be invalid. */
export function describedExamples(schema: Schema): DescribedValue[] {
  const description = descriptionOf(schema);
  const fits = (value: unknown) => hasType(schema, isObject(value) ? 'object' : 'array');
  const literals = hasType(schema, 'array') || hasType(schema, 'object') ? jsonLiteralsIn(description) : [];
  return [
    ...literals.filter(fits).map((value) => ({ value, isLiteral: true })),
    ...textsAfter(description, EXAMPLE_MARK).flatMap((text) => asType(schema, text)),
  ];
}

/** Those, then the choices and the default that it names, then whatever else it quotes. */
export function describedValues(schema: Schema): unknown[] {
  const description = descriptionOf(schema);
  const quoted = [...description.matchAll(QUOTED)].map((parts) => ({
    value: parts.slice(1).join(''),
    isLiteral: false,
  }));
  const others = [...textsAfter(description, CHOICE_MARK), ...quoted].flatMap((text) => asType(schema, text));
  return [...describedExamples(schema), ...others].map(({ value }) => value);
}
