import type { ActorModel } from '../apify/model.js';
import type { Doubt } from '../doubts/index.js';
import type { Location } from '../json/document.js';
import type { Tool } from '../json/schema.js';
import type { JsonPath } from '../json/values.js';
import type { Break } from './breaks.js';
import type { Depth, Probe, ProbeContext } from './probe.js';
import type { Problem } from './problems.js';
import type { Call, Field, Severity } from './report.js';
import type { SourceFile } from './run.js';
import type { Config, TargetSettings } from './settings.js';
import type { Target } from './target.js';

export interface SchemaProblem {
  data?: Problem;
  message: string;
  field?: string;
  /** From the root of the input schema, or of the tool if `inTool` is set. */
  path: JsonPath;
  inTool?: boolean;
}

/** The running server that lists a tool. */
export interface ServerFacts {
  revision: string;
  isApify: boolean;
  /** For an Actor, how its listing departs from the predicted one. */
  listingDrift?: string;
  /** What it printed on stdout besides messages. */
  noise?: { lines: number; first: string; spoilsMessage?: boolean };
  /** What it tells a model about all its tools. */
  instructions?: string;
  /** The arguments of `firstcall call` that name it, without its secrets. */
  replay?: string[];
}

/** All that is known of one target. Each step of the engine gives a new one, and nothing else changes it. */
export interface Examination {
  readonly target: Target;
  readonly config: Config;
  readonly settings: TargetSettings;
  /** Present for an Actor. */
  readonly model?: ActorModel;
  readonly tool?: Tool;
  readonly schemaProblems: SchemaProblem[];
  readonly fields: Field[];
  /** By id. */
  readonly calls: ReadonlyMap<string, Call>;
  /** Whether the listed schema allows a call. */
  allows(call: Call): boolean;
  /** The listed names of a call's values that neither the author nor the config supplied. */
  madeUpIn(call: Call): string[];
  /** Whether a field takes a value, as far as can be told offline. */
  accepts(field: Field, value: unknown): boolean;
  /** What later rounds of calls are planned with. Absent when there is nothing to call. */
  readonly planning?: { probes: readonly Probe[]; context: ProbeContext };
  readonly server?: ServerFacts;
  /** Set by a comparison: what this version breaks of an earlier one. */
  readonly breaks?: readonly Break[];
  /** Why the target cannot be judged. */
  readonly doubt?: Doubt;
  /** Present once an executor has had its turn. */
  readonly execution?: Execution;
}

export interface Execution {
  depth: Depth;
  /** The call that the others are compared with. It was seen to work. */
  control?: Call;
  /** Only a list of calls was sent, to see what Apify's checks make of them, so no control was looked for. */
  isListOnly?: boolean;
  /** Why the executor could do nothing for this target. */
  doubt?: Doubt;
  sources?: readonly SourceFile[];
  secrets?: readonly string[];
  /** The calls that a limit left out. */
  leftOut: Call[];
}

/** A finding before it is worded. */
export interface Fault<Data> {
  /** Plain JSON, whole and unredacted. The engine hides its secrets before `word` clips it. */
  data: Data;
  /** Overrides the rule's own. */
  severity?: Severity;
  field?: string;
  host?: string;
  /** From the root of the input schema. By default, the field. */
  at?: JsonPath;
  /** A place in another file, such as the author's source. */
  location?: Location;
  call?: Call;
}

export interface Words {
  message: string;
  /** Findings with the same advice are printed together, so it names no field. */
  advice: string;
}

export interface Rule<Data extends object = object> {
  severity: Severity;
  /** One line, for lists of rules. */
  summary: string;
  /** Its findings point at a line of the schema that has to change, and reports show that line. */
  showsLines?: boolean;
  find(examination: Examination): Iterable<Fault<Data>>;
  word(data: Data): Words;
}

export const defineRule = <Data extends object>(rule: Rule<Data>): Rule<Data> => rule;
