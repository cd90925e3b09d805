import type { Field } from '../core/report.js';
import type { Examination } from '../core/rule.js';
import type { Edit } from '../json/edit.js';

/** `ask`: the agent must supply the subject. `example`: a call without it is answered about an example. */
export type SubjectPolicy = 'ask' | 'example';

export interface Repair {
  field: string;
  /** The rules that must no longer report the field afterwards. */
  mends: string[];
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

export interface RepairContext {
  examination: Examination;
  field: Field;
  /** The rules that report this field. */
  reported: ReadonlySet<string>;
  /** The author's decision, for a subject. */
  policy?: SubjectPolicy;
}

export type Repairer = (context: RepairContext) => Repair | Skipped | undefined;

export const keywordOf = ({ name }: Field, ...keywords: string[]) => ['properties', name, ...keywords];

export const unrequire = ({ name }: Field): Edit => ({ path: ['required'], removeItem: name });
