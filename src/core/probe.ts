import type { InputSchema } from '../apify/actor.js';
import type { Route, Verdict } from '../apify/model.js';
import type { Schema, Tool } from '../json/schema.js';
import type { JsonObject } from '../json/values.js';
import type { Field } from './report.js';
import type { TargetSettings } from './settings.js';

/** Where evidence comes from: the schema alone, the code in a sandbox, the code as a process, or a running server. */
export type Depth = 'schema' | 'dry-run' | 'run' | 'live';

export interface ProbeCall {
  /** The field that the call is about. It and `variant` follow the probe's name in the call's id. */
  field?: string;
  variant?: string;
  route?: Route;
  /** Absent for a call with no `arguments` key. */
  arguments?: JsonObject;
  /** Any other verdict is an `unexpected-verdict` finding. */
  expected?: Verdict;
  /** Why no honest call could be made. */
  undetermined?: string;
}

export interface ListedField extends Field {
  /** What an agent sees. A probe reads `declared` only when it is aimed at something that the listing hides. */
  listed: Schema;
}

export interface ProbeContext {
  tool: Tool;
  fields: readonly ListedField[];
  settings: TargetSettings;
  /** The names of the chosen agent hosts. */
  hosts: readonly string[];
  /** Present for an Actor. `fields` includes those that the server leaves out. */
  actor?: { schema: InputSchema | undefined; fields: readonly Field[] };
  /** Only what the listing requires, with valid values. */
  minimal: ProbeCall;
  /** An accepted call with one field changed, or left out if the value is undefined. */
  vary(field: Field, value: unknown, variant?: string): ProbeCall;
  /** An accepted call. It is the minimal one, with whatever else the server and the platform insist on. */
  base: ProbeCall;
  /** A valid, realistic value, or undefined where none can be made. */
  sample(field: Field): unknown;
}

/** A family of calls that an agent would make. It must give the same calls each time. */
export interface Probe {
  name: string;
  /** What it sends, for a reader of a report. */
  summary?: string;
  /** Where calls are scarce, those of a probe with a lower number are made first. */
  priority?: number;
  /** Its calls are predicted at `schema`, and really made at the other depths. By default, all. */
  depths?: readonly Depth[];
  /** Whether an agent that follows the listing may make its calls, so that a failure is the tool's fault. */
  invited?: boolean;
  calls(context: ProbeContext): Iterable<ProbeCall>;
}
