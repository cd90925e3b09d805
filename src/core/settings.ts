import type { Verdict } from '../apify/model.js';
import type { JsonObject } from '../json/values.js';
import type { Severity } from './report.js';

export interface TargetSettings {
  subjects?: string[];
  settings?: string[];
  samples?: JsonObject;
  calls?: { name: string; arguments: JsonObject; expect: Verdict }[];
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
  /** By name, with or without the owner. `*` stands for any text. */
  targets?: Record<string, TargetSettings>;
}
