import type { FieldKind } from '../core/report.js';
import { hasType, type Schema } from '../json/schema.js';
import { isSecretField } from '../secrets/names.js';
import { spaced } from '../text/words.js';
import {
  COUNTING,
  FACETS,
  FILLERS,
  IDENTIFYING_NUMBER,
  MENU_TEXT,
  NARROWING_TEXT,
  PERSON_WORDS,
  PLUMBING_TEXT,
  PLUMBING_TITLE,
  PRODUCT_TEXT,
  SCOPE_NAME,
  SETTING_EDITORS,
  SETTING_SECTION,
  SETTING_WORDS,
  STARTING_POINTS,
  SWITCHBOARD_NAME,
  WORK_TEXT,
} from './subject-words.js';

export interface Inference {
  kind: FieldKind;
  because: string;
  unsure?: true;
}

/** What the fields above a field say about it. */
export interface Place {
  /** The caption of the section that it is in. */
  section?: string;
  followsSubject?: boolean;
  followsRequiredSubject?: boolean;
  /** Authors keep their subjects together. */
  isNextToSubject?: boolean;
}

/** A field's name, title and first sentence, in lower case. */
interface Wording {
  name: string;
  words: string[];
  noun: string | undefined;
  title: string;
  opening: string;
  namesWork: boolean;
}

const subject = (because: string): Inference => ({ kind: 'subject', because });
const setting = (because: string): Inference => ({ kind: 'setting', because });
const UNMARKED: Inference = { ...setting('nothing marks it as a subject'), unsure: true };
const SITE_ADDRESS = /^(https?:\/\/)?([a-z\d-]+\.)+[a-z]{2,}\/?$/i;
export const isLanguageCode = (value: unknown): boolean =>
  typeof value === 'string' && /^[a-z]{2}([-_][a-z]{2})?$/i.test(value);
const isChoice = (schema: Schema) => Boolean(schema.enum ?? schema.items?.enum);
const isSubjectNoun = (word: string) => STARTING_POINTS.has(word) || FACETS.has(word);
const isFilled = (value: unknown) => (Array.isArray(value) ? value.length > 0 : Boolean(value));
const lowered = (text: unknown) => (typeof text === 'string' ? text.slice(0, 160).toLowerCase() : '');

/** The subject noun that a phrase ends in: "urls to check" is about its urls, and "app ids" about its ids. */
function nounOf(words: string[]): string | undefined {
  const clause = words.findIndex((word, at) => at > 0 && ['to', 'for', 'from', 'or'].includes(word));
  const phrase = clause > 0 ? words.slice(0, clause) : words;
  const head = phrase.findLast((word) => !FILLERS.has(word)) ?? '';
  // A name is a subject only if it is a person's, or that of something that is a subject itself.
  const named = /^names?$/.test(head) ? phrase.at(-2) : undefined;
  if (named !== undefined && !PERSON_WORDS.has(named))
    return named !== 'file' && isSubjectNoun(named) ? named : undefined;
  const last = phrase.at(-1) ?? '';
  if (last.endsWith('ids')) return 'ids';
  if (isSubjectNoun(head)) return head;
  return last === 'id' ? last : undefined;
}

function wordingOf(fieldName: string, schema: Schema): Wording {
  const name = spaced(fieldName)
    .replace(/base64|(?<!\bs)\d+/g, '')
    .trim();
  const words = name.split(' ');
  const [opening = ''] = lowered(schema.description).split(/(?<=\w\w)(?<!optional)\.\s|\n/, 1);
  return {
    name,
    words,
    noun: nounOf(words),
    title: lowered(schema.title),
    opening,
    namesWork: WORK_TEXT.test(opening),
  };
}

/** Beside a required subject, only a list of more starting points is one too. A facet is one only beside the rest. */
function isAddition(noun: string, place: Place): boolean | undefined {
  return STARTING_POINTS.has(noun) || noun === 'ids'
    ? place.followsRequiredSubject && !noun.endsWith('s')
    : place.followsSubject && !place.isNextToSubject;
}

/** What a field's type and editor settle, whatever its words say. */
function inferFromForm(name: string, schema: Schema, isRequired: boolean): Inference | undefined {
  if (hasType(schema, 'boolean')) return setting('it is a switch');
  if (isSecretField(name, schema)) return setting('it is a credential');
  if (SETTING_EDITORS.has(schema.editor ?? '')) return setting(`its editor is ${schema.editor}`);
  if (hasType(schema, 'integer') || hasType(schema, 'number')) {
    return isRequired && IDENTIFYING_NUMBER.test(spaced(name)) && !COUNTING.test(spaced(name))
      ? subject('it is a required number that identifies something')
      : setting('it is a number');
  }
  if (isRequired) return undefined;
  if (hasType(schema, 'object')) return setting('it is an optional object');
  return isChoice(schema) ? setting('it is an optional choice') : undefined;
}

/** An optional field is a setting, unless it names a subject and nothing says that it only refines another. */
function inferOptional({ name, noun, title, opening, namesWork }: Wording, schema: Schema, place: Place): Inference {
  if (PLUMBING_TITLE.test(title)) return setting('its title says how, not what');
  if (MENU_TEXT.test(opening)) return setting('it is an optional choice');
  if (place.followsSubject && typeof schema.default === 'string' && SITE_ADDRESS.test(schema.default))
    return setting('its default says which site to ask about another subject');
  if (FACETS.has(noun ?? '') && isLanguageCode(schema.default))
    return setting('its default is a language or country code');
  if (!namesWork) {
    // The description of a search URL often speaks of the filters in it.
    if (NARROWING_TEXT.test(title) || (!noun?.startsWith('url') && NARROWING_TEXT.test(opening)))
      return setting('it narrows the results');
    if (place.followsSubject && SETTING_SECTION.test(lowered(place.section)))
      return setting('it is in a section of settings');
  }
  if (noun === undefined) {
    if (SCOPE_NAME.test(name)) return setting('it picks a market or a recipient');
    if (place.followsSubject) return UNMARKED;
    if (namesWork) return subject('its description names what to work on');
    const titleNoun = nounOf(title.split(' '));
    return titleNoun && STARTING_POINTS.has(titleNoun) ? subject(`"${titleNoun}" in its title`) : UNMARKED;
  }
  const standsAlone = namesWork || isFilled(schema.default) || isFilled(schema.prefill);
  return standsAlone || !isAddition(noun, place)
    ? subject(`"${noun}" in its name`)
    : setting('it is an optional addition to another subject');
}

/** A required field is a subject, unless it is a choice that names none. */
function inferRequired({ name, noun }: Wording, schema: Schema): Inference {
  if (isChoice(schema) && (!noun || SWITCHBOARD_NAME.test(name))) return setting('it is a choice');
  if (noun) return subject(`"${noun}" in its name`);
  return SCOPE_NAME.test(name)
    ? setting('it picks a market or a recipient')
    : subject('it is required, and free in form');
}

/** Whether a field says what a call is about, or how it is done. */
export function inferKind(name: string, schema: Schema, isRequired: boolean, place: Place = {}): Inference {
  const byForm = inferFromForm(name, schema, isRequired);
  if (byForm) return byForm;

  const wording = wordingOf(name, schema);
  const { words, noun, title, opening, namesWork } = wording;
  // A "model" is an AI model, and so a setting, unless the text says that it is a product's.
  if (/^models?$/.test(wording.name) && PRODUCT_TEXT.test(`${title} ${opening}`))
    return subject('it is the model of a product');
  // "storeUrls", first and "to scrape", are shops and not storage.
  const leads = !place.followsSubject && namesWork && STARTING_POINTS.has(noun ?? '');
  const marker = leads ? undefined : words.find((word) => SETTING_WORDS.has(word));
  if (marker) return setting(`"${marker}" in its name`);
  if (schema.editor === 'requestListSources') return subject('it is a list of URLs');
  if (PLUMBING_TEXT.test(opening)) return setting('its description says how, not what');
  return isRequired ? inferRequired(wording, schema) : inferOptional(wording, schema, place);
}

/** The place of the field that comes after one of this kind. */
export const placeAfter = (place: Place, kind: FieldKind, isRequired: boolean): Place => ({
  section: place.section,
  followsSubject: place.followsSubject || kind === 'subject',
  followsRequiredSubject: place.followsRequiredSubject || (kind === 'subject' && isRequired),
  isNextToSubject: kind === 'subject',
});

/** What the name of an upstream's parameter says of the value that the code puts there. */
export function kindOfParameter(name: string): FieldKind | undefined {
  const words = spaced(name).split(' ');
  if (words.some((word) => SETTING_WORDS.has(word)) || SCOPE_NAME.test(name)) return 'setting';
  return STARTING_POINTS.has(nounOf(words) ?? '') ? 'subject' : undefined;
}
