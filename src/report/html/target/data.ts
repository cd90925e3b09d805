import type { Finding, TargetReport } from '../../../core/report.js';
import type { Ending } from '../../endings.js';
import type { Stage } from '../../trace.js';

// The page draws a target from this when it is opened. So the files of this folder run in the browser too, and
// whatever needs Node or the model is worked out beforehand, in ../describe-target.ts.

export interface CallData extends Ending {
  /** Why it could not be made or judged. */
  reason?: string;
  /** Present for the calls that are traced. */
  stages?: Stage[];
  replay?: string;
}

export interface FindingData extends Finding {
  /** Names it in a link. */
  key: string;
  place?: string;
}

export interface TargetData {
  target: Omit<TargetReport, 'findings'> & { findings: FindingData[] };
  /** For each call, in order. */
  calls: CallData[];
  /** For each field: what the listing loses of it, and where the server cuts its description. */
  losses: string[][];
  cuts: (number | null)[];
  /** Where the replay commands are run. */
  folder?: string;
}
