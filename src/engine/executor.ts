import type { Observation } from '../core/observation.js';
import type { Depth } from '../core/probe.js';
import type { Call } from '../core/report.js';
import type { Examination } from '../core/rule.js';
import type { SourceFile } from '../core/run.js';

/** Makes one target's calls and says what happened. The engine chooses the calls, and judges them. */
export interface Sender {
  depth: Depth;
  /** Exactly these calls, in place of the engine's choice. No control is looked for among them. */
  calls?: readonly Call[];
  /** Leaves out the calls that it has no way to make. */
  canSend?(call: Call): boolean;
  maxCalls?: number;
  /** The way in that it takes in place of the tool's own. */
  route?: Call['route'];
  /** Each call waits for the answer to the one before. */
  isSerial?: boolean;
  /** Calls cost money, so none follows the search for a control that found none. */
  isPaid?: boolean;
  /** The author's source files. */
  sources?: readonly SourceFile[];
  /** Values that the calls were made with, and that no report may show. Read after the last call. */
  secrets?: readonly string[];
  /** Gives nothing for a call that it did not make after all. */
  send(call: Call): Promise<Observation | undefined>;
  /** `worked` says whether a control was found. */
  close?(worked: boolean): Promise<void>;
}

/** A source of evidence beyond the schema. */
export interface Executor {
  depth: Depth;
  /** How many targets it may work on at once. */
  atOnce: number;
  /** Gives nothing for a target that is none of its business, and throws Undetermined for one that it cannot try. */
  open(examination: Examination): Promise<Sender> | undefined;
  /** Ends the calls that are under way, once nobody reads the reports any more. */
  stop?(): void;
}
