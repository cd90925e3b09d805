import type { ActorModel } from '../apify/model.js';
import type { Location } from '../json/document.js';
import type { Tool } from '../json/schema.js';
import type { JsonPath } from '../json/values.js';
import type { Call, Field, Severity } from './report.js';
import type { Config, TargetSettings } from './settings.js';
import type { Target } from './target.js';

export interface SchemaProblem {
  message: string;
  field?: string;
  /** From the root of the input schema, or of the tool if `inTool` is set. */
  path: JsonPath;
  inTool?: boolean;
}

/** All that is known of one target. Local runs and live calls add `observed` to its calls before it is judged. */
export interface Examination {
  target: Target;
  config: Config;
  settings: TargetSettings;
  /** Present for an Actor. */
  model?: ActorModel;
  tool?: Tool;
  schemaProblems: SchemaProblem[];
  fields: Field[];
  /** By id. */
  calls: Map<string, Call>;
  /** Whether the listed schema allows a call. */
  allows(call: Call): boolean;
  /** Whether a call holds a value that neither the author nor the config supplied. */
  isMadeUp(call: Call): boolean;
  /** Whether a field takes a value, as far as can be told offline. */
  accepts(field: Field, value: unknown): boolean;
  /** The running server that lists the tool, and for an Actor, how its listing departs from the predicted one. */
  server?: { revision: string; isApify: boolean; listingDrift?: string };
  undetermined?: string;
}

export interface RuleFinding {
  /** Overrides the rule's own. */
  severity?: Severity;
  field?: string;
  host?: string;
  message: string;
  /** Findings with the same advice are printed together, so it names no field. */
  advice: string;
  /** From the root of the input schema. By default, the field. */
  at?: JsonPath;
  location?: Location;
  call?: Call;
}

export interface Rule {
  severity: Severity;
  /** One line, for lists of rules. */
  summary: string;
  find(examination: Examination): Iterable<RuleFinding>;
}

export interface Words {
  message: string;
  /** Findings with the same advice are printed together, so it names no field. */
  advice: string;
}

/** A finding before it is worded. */
export interface Fault<Data> extends Omit<RuleFinding, keyof Words> {
  /** Plain JSON, whole and unredacted. The engine hides its secrets before `word` clips it. */
  data: Data;
}

export interface WordedRule<Data extends object = object> extends Omit<Rule, 'find'> {
  find(examination: Examination): Iterable<Fault<Data>>;
  word(data: Data): Words;
}

export const defineRule = <Data extends object>(rule: WordedRule<Data>): WordedRule<Data> => rule;
