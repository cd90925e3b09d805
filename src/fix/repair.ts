import { keptDescription } from '../apify/listed-field.js';
import type { Call, Field, TargetReport } from '../core/report.js';
import type { Examination } from '../core/rule.js';
import { withoutSecrets } from '../engine/conclude.js';
import type { Edit } from '../json/edit.js';
import type { JsonObject } from '../json/values.js';
import { quote } from '../text/words.js';

/** `ask`: the agent must supply the subject. `example`: a call without it is answered about an example. */
export type SubjectPolicy = 'ask' | 'example';

export interface Repair {
  field: string;
  /** The rules that must no longer report the field afterwards, unless as a note. */
  mends: string[];
  /** The rules that will report it instead, as the author has accepted. */
  brings?: string[];
  /** The calls that it is meant to change: those that omit the field, leave it blank, or give it other items. */
  intends?: 'omission' | 'blank' | 'items';
  /** What it does, and what follows from that. */
  summary: string;
  /** Paths start at the root of the input schema. */
  edits: Edit[];
}

/** Something that was left as it is. */
export interface Skipped {
  field?: string;
  reason: string;
}

/** One version of an Actor's schema, with what `check` finds in it. */
export interface Checked {
  examination: Examination;
  report: TargetReport;
  /** Whether the dry run could follow the code. */
  isCodeSeen: boolean;
  /** Sends one more call through Apify's checks and the dry run, if need be as though a field had no default. */
  send(args: JsonObject, withoutDefault?: string): Promise<Call>;
}

export interface RepairContext extends Checked {
  field: Field;
  /** The rules that report this field. */
  reported: ReadonlySet<string>;
  /** The author's decision, for a subject. */
  policy?: SubjectPolicy;
}

export type Outcome = Repair | Skipped | undefined;
export type Repairer = (context: RepairContext) => Outcome | Promise<Outcome>;

/** A value for a summary. Its secrets are hidden before it is clipped. */
export const shown = ({ examination }: Checked, value: unknown): string =>
  quote(withoutSecrets(examination, { value }, []).value, 100);

export const keywordOf = ({ name }: Field, ...keywords: string[]) => ['properties', name, ...keywords];

export const unrequire = ({ name }: Field): Edit => ({ path: ['required'], removeItem: name });

export const makeRequired = ({ name }: Field): Edit => ({ path: ['required'], addItem: name });

export const isOnlySubject = ({ fields }: Examination, { name }: Field): boolean =>
  fields.every((other) => other.name === name || other.kind !== 'subject');

/**
 * Adds a sentence where the agent will read it: at the end or, in a description that the server cuts, at the start.
 * Undefined where it would push some of the author's own words past the cut.
 */
export function addSentence(field: Field, sentence: string): Edit | undefined {
  const { description = '' } = field.declared;
  const path = keywordOf(field, 'description');
  const isCut = (text: string) => keptDescription({ description: text }, field.required).isCut;
  if (isCut(description)) return { path, before: `${sentence} `, after: '' };
  const isClosed = /[.!?:。！？]["')*`]*$|<\/?(br|p|li|ul|ol|div|pre)\s*\/?>$|[.!?]<\/\w+>$|https?:[^\s)]+$/;
  const endsInList = /\n\s*([-*•]|\d+\.) .*$/.test(description);
  const joint = /(^|\n)$/.test(description) ? '' : endsInList ? '\n\n' : isClosed.test(description) ? ' ' : '. ';
  const after = /\s$/.test(description) ? sentence : joint + sentence;
  return isCut(description + after) ? undefined : { path, before: '', after };
}
