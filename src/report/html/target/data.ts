import type { Call, Finding, TargetReport } from '../../../core/report.js';
import type { Ending } from '../../endings.js';
import type { Stage } from '../../trace.js';

// The page draws a target from this when it is opened. So the files of this folder run in the browser too, and
// whatever needs Node or the model is worked out beforehand, in ../describe-target.ts.

export interface Trace {
  stages: Stage[];
  /** What was seen of the call, where it was made. */
  facts: [name: string, value: string, isBlock?: true][];
  replay?: string;
}

export interface CallData extends Ending, Pick<Call, 'id' | 'probe'> {
  /** The way in, where it is not the tool. */
  through?: string;
  sends?: string;
  said?: string;
  remarks?: string[];
  isMade?: true;
  trace?: Trace;
}

export interface FindingData extends Finding {
  /** Names it in a link. */
  key: string;
  place?: string;
}

export interface TargetData {
  /** Without its calls, which are below. */
  target: Omit<TargetReport, 'findings'> & { findings: FindingData[] };
  calls: CallData[];
  /** For each field: what the listing loses of it, and where the server cuts its description. */
  losses: string[][];
  cuts: (number | null)[];
  /** Where the replay commands are run. */
  folder?: string;
}
