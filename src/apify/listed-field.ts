import { server } from '../generated/server.js';
import type { Schema } from '../json/schema.js';
import { own } from '../json/values.js';

export const MAX_DESCRIPTION = 500;
const MAX_ENUM_CHARACTERS = 2000;
const ENUM_SAMPLES = { count: 10, length: 60 };
const ITEM_TYPE_BY_EDITOR: Record<string, string> = { json: 'object', select: 'string', stringList: 'string' };

/** The author's words as the server keeps them: behind the required marker, and cut if they are long. */
export function keptDescription(field: Schema, isRequired: boolean): { text: string; isCut: boolean } {
  const whole = (isRequired ? server.requiredMarker : '') + (field.description ?? '');
  if (whole.length <= MAX_DESCRIPTION) return { text: whole, isCut: false };
  const head = whole.slice(0, MAX_DESCRIPTION);
  const endsOnWord = /\s/.test(whole.charAt(MAX_DESCRIPTION));
  const sentences = /^.*[.!?](?=\s)/s.exec(head)?.[0] ?? (endsOnWord && /[.!?]$/.test(head) ? head : undefined);
  return { text: sentences ?? `${endsOnWord ? head.trimEnd() : head.replace(/\s+\S*$/, '')}…`, isCut: true };
}

/** The first item of the list's prefill or default, which is all that the server guesses an item type from. */
export function exampleItem(field: Schema): unknown {
  return [field.prefill, field.default].find((list): list is unknown[] => Array.isArray(list) && list.length > 0)?.[0];
}

/** Whether the server replaces the field's inner schema with one of its own. */
export const hasFixedSubSchema = ({ type, editor = '' }: Schema): boolean =>
  type === 'object' ? editor === 'proxy' : type === 'array' && Object.hasOwn(server.itemsByEditor, editor);

function listedItems(field: Schema, markedDescription: string): Schema | undefined {
  if (field.type !== 'array') return field.items;
  const fixed = own(server.itemsByEditor, field.editor ?? '');
  if (fixed) return field.items ? { ...field.items, ...fixed } : fixed;
  if (field.items?.type) return field.items;
  const example = exampleItem(field);
  const type = example === undefined ? own(ITEM_TYPE_BY_EDITOR, field.editor ?? '') : typeof example;
  return type ? { ...field.items, title: field.title ?? 'Item', description: markedDescription, type } : field.items;
}

/** The enum that is listed, or the note that is listed in its place. */
function listedEnum(values: unknown[]): { kept?: unknown[]; note: string } {
  const filled = values.filter((value) => value !== '');
  if (filled.length === 0) return { note: '' };
  if (filled.join('').length <= MAX_ENUM_CHARACTERS) return { kept: filled, note: '' };
  const samples = filled.filter((value) => String(value).length <= ENUM_SAMPLES.length).slice(0, ENUM_SAMPLES.count);
  return { note: server.enumDroppedNote + (samples.length > 0 ? server.enumSamples.join(samples.join(', ')) : '') };
}

/** One top-level field as the server lists it. */
export function listField(field: Schema, isRequired: boolean): Schema {
  const { text, isCut } = keptDescription(field, isRequired);
  const listed: Schema = {
    title: field.title,
    description: isCut ? text + server.truncationMarker : text,
    type: field.type,
  };

  if (field.enum) {
    const { kept, note } = listedEnum(field.enum);
    if (kept) listed.enum = kept;
    listed.description += note;
  }
  if (field.default !== undefined) listed.default = field.default;
  if (field.prefill !== undefined) listed.prefill = field.prefill;

  const isProxy = field.type === 'object' && field.editor === 'proxy';
  if (isProxy) listed.properties = { ...field.properties, ...server.proxy.properties };
  else if (field.properties) listed.properties = field.properties;

  const items = listedItems(field, (isRequired ? server.requiredMarker : '') + (field.description ?? ''));
  if (items?.enum) {
    const { kept, note } = listedEnum(items.enum);
    const { enum: _declared, ...rest } = items;
    listed.items = kept ? { ...items, enum: kept } : rest;
    listed.description += note;
  } else if (items) {
    listed.items = items;
  }

  const required = isProxy ? server.proxy.required : field.required;
  if (required !== undefined) listed.required = required;

  const example = field.prefill ?? field.default;
  if (Array.isArray(example) ? example.length > 0 : example) {
    listed.examples = Array.isArray(example) ? example : [example];
    listed.description += server.examplesLabel + JSON.stringify(example);
  }
  return listed;
}
