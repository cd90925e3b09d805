import type { Verdict } from '../apify/model.js';
import type { JsonObject } from '../json/values.js';
import type { Severity } from './report.js';

/** A JSON Pointer into a result's data, or a regular expression whose first group is taken from its text. */
export type Capture = string | { pattern: string };

/** What a result must hold. */
export interface Assertion {
  contains?: string;
  /** By JSON Pointer into the result's data. */
  equals?: JsonObject;
  schema?: JsonObject;
}

interface ResultChecks {
  /** By name. A later call or sample uses the value as "{{name}}". */
  capture?: Record<string, Capture>;
  assert?: Assertion;
}

/** A call that `live` makes before the plan, such as one that opens a session. */
export interface SetupCall extends ResultChecks {
  tool: string;
  arguments?: JsonObject;
  server?: string;
}

export interface ConfiguredCall extends ResultChecks {
  name: string;
  arguments: JsonObject;
  /** By default, `accepted`. */
  expect?: Verdict;
}

export interface TargetSettings {
  subjects?: string[];
  settings?: string[];
  samples?: JsonObject;
  calls?: ConfiguredCall[];
  /** The row field that marks an explanation, as opposed to a result. */
  noticeField?: string;
  /** The Actor is meant to answer about an example when it gets no subject. */
  exampleIsIntended?: boolean;
  /** For `run`: a shell command, in place of the one that Apify would use. */
  command?: string;
  /** For `run`: variables that the Actor gets, by name. */
  env?: Record<string, string>;
  /** Why it is fine that the target cannot be checked. It then does not make the exit code 2. */
  acceptUnchecked?: string;
}

export interface Ignore {
  rule: string;
  target?: string;
  field?: string;
  host?: string;
  reason: string;
}

export type FailOn = Severity | 'undetermined' | 'never';

/** The contents of firstcall.config.json. */
export interface Config {
  formatVersion?: 1;
  owner?: string;
  failOn?: FailOn;
  hosts?: string[];
  tokenBudget?: number;
  rules?: Partial<Record<string, Severity | 'off'>>;
  ignore?: Ignore[];
  setup?: SetupCall[];
  /** By name, with or without the owner. `*` stands for any text. */
  targets?: Record<string, TargetSettings>;
}
