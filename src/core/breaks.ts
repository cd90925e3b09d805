import type { JsonObject, JsonPath } from '../json/values.js';
import type { Call } from './report.js';

/** The way to a value in a call or a result: the names of fields, and 0 for any item of a list. */
export type ValuePath = readonly (string | number)[];

/** What a new version does to a call that the old one took. */
export type Change =
  | { kind: 'tool-gone'; renamedTo?: string }
  | { kind: 'not-read-only' }
  | { kind: 'field-gone'; renamedTo?: string; isRefused: boolean }
  | { kind: 'required' }
  /** `values` are refused, in the validator's words. They are all of a field's lost choices, or else one example. */
  | { kind: 'narrowed'; values: unknown[]; refusal: string }
  /** An object now refuses keys that it does not declare. */
  | { kind: 'closed' }
  /** Either default may be absent. */
  | { kind: 'default'; before?: unknown; after?: unknown; isInCode?: true }
  | { kind: 'output-gone' }
  | { kind: 'output-retyped'; before: string[]; after: string[] }
  | { kind: 'code-fails'; words?: string }
  /** The code ends well, without the request or the row that it used to come to. */
  | { kind: 'code-gives-up'; words?: string }
  /** The field is still declared, and the code no longer reads it. */
  | { kind: 'code-ignores' };

/** The data of a `breaking-change` finding. */
export type BreakData = Change & {
  /** Empty for the tool as a whole. */
  path: ValuePath;
  arguments: JsonObject;
  /** The old code was seen to take the call. Otherwise only the old schema is known to allow it. */
  wasRun?: true;
  /** Apify would not build the old version, so perhaps nobody could make the call. */
  wasUnbuildable?: true;
};

export interface Break {
  data: BreakData;
  /** The top-level input field that it is about. */
  field?: string;
  /** The proof, with what the new version makes of it. */
  call: Call;
  /** The proof rests on a value that firstcall made up, and that the old version may not really have served. */
  isMadeUp?: boolean;
}

/** One place where a published input schema and the local one disagree. A side that has nothing there is undefined. */
export interface Edit {
  path: JsonPath;
  /** The top-level field that it is in, if it is in one. */
  field?: string;
  local: unknown;
  published: unknown;
}
