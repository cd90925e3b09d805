import type { Prediction, Route, Verdict } from '../apify/model.js';
import type { Location } from '../json/document.js';
import type { Schema, Tool } from '../json/schema.js';
import type { JsonObject } from '../json/values.js';
import type { Observation } from './observation.js';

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
}

export interface Call {
  /** `probe`, `probe:field` or `probe:field:variant`. The same from run to run. */
  id: string;
  probe: string;
  route: Route;
  /** The one field in which it differs from the base call. */
  field?: string;
  arguments?: JsonObject;
  expected?: Verdict;
  /** Only an Actor's calls are predicted. `forwarded` and `input` are kept for the calls that a finding cites. */
  predicted?: Prediction;
  /** `live` sent it, or would have with `--call`. */
  planned?: true;
  observed?: Observation;
  undetermined?: string;
}

export interface Finding {
  rule: string;
  severity: Severity;
  field?: string;
  host?: string;
  message: string;
  advice: string;
  location?: Location;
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
  undetermined?: string;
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
  summary: Summary;
  targets: TargetReport[];
}
