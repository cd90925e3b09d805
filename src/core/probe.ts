import type { InputSchema } from '../apify/actor.js';
import type { Route, Verdict } from '../apify/model.js';
import type { Doubt } from '../doubts/index.js';
import type { Schema, Tool } from '../json/schema.js';
import type { JsonObject } from '../json/values.js';
import type { Call, Field } from './report.js';
import type { Upstream } from './run.js';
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
  undetermined?: string | Doubt;
  /** Makes a run's requests get this made-up answer. */
  upstream?: Upstream;
  /** Keeps this field's default from the code. No agent can make such a call, so it only explains others. */
  withoutDefault?: string;
  /** The probe invented the value of `field`, so "not found" is a fair answer. */
  isMadeUp?: boolean;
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
  /** From the third round on, the call that was seen to work, if any was. */
  control?: Call;
  /** The calls of an earlier round that were really made. */
  made(probe: Probe): Call[];
}

/** Calls are made in rounds, so that later ones can build on what was seen. The first two find the control. */
export const ROUNDS = [1, 2, 3, 4] as const;
export type Round = (typeof ROUNDS)[number];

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
  /** By default, 3. */
  round?: Round;
  /** Its calls go to a server even where the listing forbids them. */
  mayBreakListing?: boolean;
  calls(context: ProbeContext): Iterable<ProbeCall>;
}
