import type { Prediction, Route, Verdict } from '../apify/model.js';
import type { Doubt } from '../doubts/index.js';
import type { Location } from '../json/document.js';
import type { Schema, Tool } from '../json/schema.js';
import type { JsonObject } from '../json/values.js';
import type { Observation } from './observation.js';
import type { Depth } from './probe.js';
import type { Upstream } from './run.js';

export const SEVERITIES = ['error', 'warning', 'note'] as const;
export type Severity = (typeof SEVERITIES)[number];

/** A subject says what a call is about; a setting says how. */
export type FieldKind = 'subject' | 'setting';

export interface Field {
  name: string;
  /** The name that an agent sends. */
  listedName: string;
  /** As its author wrote it. For a tool that is no Actor, the listed schema. */
  declared: Schema;
  required: boolean;
  listedRequired: boolean;
  kind: FieldKind;
  /** Why it is taken for that kind. */
  because: string;
  /** Marked as a secret, or named like one. */
  secret: boolean;
  /** Nothing in the schema says which kind it is, so what the code does with it decides. */
  unsure?: true;
}

export interface Call {
  /** `probe`, `probe:field` or `probe:field:variant`. The same from run to run. */
  id: string;
  probe: string;
  route: Route;
  /** The one field in which it differs from the base call. */
  field?: string;
  variant?: string;
  /** The listing, or the form, invites this call, so it ought to work. */
  invited?: true;
  arguments?: JsonObject;
  expected?: Verdict;
  /** The made-up upstream that answers its requests. */
  upstream?: Upstream;
  /** The field whose default the code was not given, to see what it would do without. */
  withoutDefault?: string;
  /** Only an Actor's calls are predicted. `forwarded` and `input` are kept for the calls that a finding cites. */
  predicted?: Prediction;
  /** `live` sent it, or would have with `--call`. */
  planned?: true;
  observed?: Observation;
  /** Why it could not be made or judged. */
  doubt?: Doubt;
  /** The doubt, in words. */
  undetermined?: string;
}

export interface Finding {
  rule: string;
  severity: Severity;
  field?: string;
  host?: string;
  /** The facts that `message` and `advice` are worded from. Each rule has its own keys. */
  data?: object;
  message: string;
  advice: string;
  location?: Location;
  /** The lines around `location`, for a fault in the code and for a line that must change. */
  excerpt?: { firstLine: number; lines: string[]; markedLine?: number };
  /** The depth that showed it. Absent for the schema. */
  depth?: Depth;
  /** The id of the call that shows it. */
  call?: string;
  /** Set when there is a baseline. */
  baseline?: 'new' | 'known';
}

/** Something that its author wrote and an agent does not get. */
export interface Loss {
  /** The listed name of the top-level field. Absent for the tool as a whole. */
  field?: string;
  what: string;
}

/** A tool as one agent host hands it to its model. */
export interface HostView {
  host: string;
  verdict: 'passes' | 'hides' | 'rejects';
  /** Absent when the host drops or refuses the tool. */
  tool?: Tool;
  losses: Loss[];
  /** An estimate. */
  tokens?: number;
}

export interface TargetReport {
  name: string;
  kind: 'actor' | 'tool' | 'unreadable';
  /** The file that holds the schema, relative to the working directory. */
  path?: string;
  tool?: Tool;
  /** Why it could not be judged. */
  doubt?: Doubt;
  /** The doubt, in words. */
  undetermined?: string;
  /** The config's reason for accepting that it could not be judged. */
  accepted?: string;
  /** Apify would not build this Actor, so none of its calls can start. */
  isUnbuildable?: true;
  /** Stands for work that was left undone, and is not counted as a target. */
  isGap?: true;
  /** The deepest evidence that there is of it. Absent for the schema alone. */
  depth?: Depth;
  /** For an Actor with source: whether its code was checked, and if not, why. */
  code?: { checked: boolean; reason?: string; doubt?: Doubt };
  /** Its published build was compared with the local Actor. */
  isCompared?: true;
  /** The rules that the config turns off. */
  rulesOff?: string[];
  /** How many planned calls a limit left out. */
  callsLeftOut?: number;
  /** The arguments of `firstcall call` that name the live server, without its secrets. */
  replay?: string[];
  /** An estimate of what the tool costs in a model's context. */
  tokens?: number;
  /** One for each chosen host. */
  hosts?: HostView[];
  /** The hosts that would reject the tool, chosen or not. */
  rejectedBy?: string[];
  fields: Field[];
  calls: Call[];
  findings: Finding[];
  /** Findings that the config ignores. */
  ignored?: (Finding & { reason: string })[];
  /** Findings of the baseline that are gone. */
  fixed?: Finding[];
}

export interface Summary {
  targets: number;
  /** Targets with at least one error. */
  failing: number;
  undetermined: number;
  /** Targets that some agent host would reject. */
  rejectedByHosts: number;
  calls: number;
  errors: number;
  warnings: number;
  notes: number;
  ignored: number;
  byRule: Record<string, number>;
  /** With a baseline: the new findings by severity, and how many are known and fixed. */
  baseline?: Record<Severity | 'known' | 'fixed', number>;
}

export interface Report {
  formatVersion: 1;
  /** The version of Apify's MCP server that was modelled. */
  modelledServer?: string;
  summary: Summary;
  targets: TargetReport[];
}
