import type { Field } from '../../core/report.js';
import { holdsWords } from '../../core/traces.js';
import { namesField } from './words.js';

const NEED =
  /\b(required|must|needed|mandatory|at least one|erforderlich|obligatoire|obligatori[oa]|obbligatori[oa]|obrigatóri[oa])\b/i;
const EXCLUSION = /\b(only one|not both|instead|mutually|cannot be (combined|used))\b/i;
const DISOWNED = /\b(unsupported|not (yet )?(supported|implemented|available)|deprecated|reserved)\b/i;
const BLANK_IS_FINE =
  /\b(leave( [\w ]{1,20})?|(if|when)( (this|it)( field)? is)?( left)?) (empty|blank|omitted|unset|not (set|provided|given|specified))\b|\b(empty|blank)\s*(=|means|for\b)/i;

/** The server cuts a description here, so an agent never reads the rest. */
const LISTED_LENGTH = 500;

export const listedDescription = ({ declared }: Field): string =>
  String(declared.description ?? '').slice(0, LISTED_LENGTH);

/** Whether a text names a field, or gives its title. A title of one word counts only as it is spelled. */
export function mentionsField(text: string, { name, declared: { title } }: Field): boolean {
  if (typeof title !== 'string' || title.trim() === '') return namesField(text, name);
  return namesField(text, name) || (namesField(text, title) && (title.includes(' ') || text.includes(title)));
}

export const refersTo = (field: Field, other: Field): boolean => mentionsField(listedDescription(field), other);

/** Whether a description says that one of a group of fields is needed, which a schema for Apify cannot say. */
export const statesOneIsNeeded = (group: readonly Field[]): boolean =>
  group.length > 1 &&
  group.some(
    (field) => NEED.test(listedDescription(field)) && group.every((other) => other === field || refersTo(field, other)),
  );

export const statesExclusion = (group: readonly Field[]): boolean =>
  group.some(
    (field) =>
      EXCLUSION.test(listedDescription(field)) || group.some((other) => other !== field && refersTo(field, other)),
  );

/** Whether a description warns that one of its field's own choices does not work. */
export const disownsChoice = (field: Field, choice: string): boolean =>
  listedDescription(field)
    .split(/[.;]\s/)
    .some((clause) => DISOWNED.test(clause) && holdsWords(clause, choice));

/** Whether a description says what happens when the field is left empty. */
export const invitesBlank = (field: Field): boolean => BLANK_IS_FINE.test(listedDescription(field));
