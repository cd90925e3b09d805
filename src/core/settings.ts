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
