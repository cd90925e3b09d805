import { printable } from '../text/escape.js';

/** HTML or XML that is safe to write out as it is. */
export class Markup {
  constructor(readonly text: string) {}
}

export type Content = Markup | string | number | false | undefined | readonly Content[];

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
/** XML has no way to write the last three: two non-characters, and half of a surrogate pair. */
const SPECIAL = /[&<>"\ufffe\uffff\p{Cs}]/gu;
const PLAIN = /^[ !#-%'-;=?-~]*$/;

function written(content: Content): string {
  if (content instanceof Markup) return content.text;
  if (content === undefined || content === false) return '';
  if (Array.isArray(content)) return content.map(written).join('');
  const text = String(content);
  if (PLAIN.test(text)) return text;
  return printable(text.replaceAll('\r\n', '\n')).replace(SPECIAL, (character) => ENTITIES[character] ?? '\ufffd');
}

const unindented = new WeakMap<TemplateStringsArray, string[]>();

/**
 * A template whose values stay text, in an element or in a double-quoted attribute.
 * A line break that is followed by indentation only lays the source out, and is dropped.
 */
export function markup(template: TemplateStringsArray, ...values: Content[]): Markup {
  const parts = unindented.get(template) ?? template.map((part) => part.replace(/\n +/g, ''));
  unindented.set(template, parts);
  return new Markup(parts.reduce((text, part, at) => text + written(values[at - 1]) + part));
}
