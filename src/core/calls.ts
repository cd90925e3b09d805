import type { Verdict } from '../apify/model.js';
import type { Observation } from './observation.js';
import type { Probe } from './probe.js';
import type { Call } from './report.js';
import type { Examination } from './rule.js';

export const VERDICT_LABELS: Record<Verdict, string> = {
  accepted: 'accepted',
  'rejected-by-server': 'refused by the server',
  'rejected-by-platform': 'refused by the platform',
};

export function callId(probe: string, field?: string, variant?: string): string {
  const id = field === undefined ? probe : `${probe}:${field}`;
  return variant === undefined ? id : `${id}:${variant}`;
}

export function findCall({ calls }: Examination, probe: Probe, field?: string, variant?: string): Call | undefined {
  return calls.get(callId(probe.name, field, variant));
}

export const isFrom = (call: Call, ...probes: Probe[]): boolean => probes.some(({ name }) => name === call.probe);

/** How many arguments it has. */
export const sizeOf = ({ arguments: args = {} }: Call): number => Object.keys(args).length;

/** It needs no made-up upstream and no withheld default, so any sender can make it. */
export const isPlainCall = ({ upstream, withoutDefault }: Call): boolean => !upstream && !withoutDefault;

export const isAccepted = (call: Call | undefined): call is Call => call?.predicted?.verdict === 'accepted';

export const isRefused = (call: Call | undefined): call is Call & Required<Pick<Call, 'predicted'>> =>
  call?.predicted !== undefined && call.predicted.verdict !== 'accepted';

/** "the server" or "the platform". */
export const refuser = (call: Call): string =>
  call.predicted?.verdict === 'rejected-by-server' ? 'the server' : 'the platform';

export type ObservedCall = Call & { observed: Observation };

/** Whether a call was really made, and its ending can be judged. */
export const isObserved = (call: Call | undefined): call is ObservedCall =>
  call?.observed !== undefined && call.observed.doubt === undefined;

export const endedWell = ({ outcome }: Observation): boolean => outcome === 'succeeded' || outcome === 'empty';

/** Whether the code or the server was seen to take a call: it reached a request, or ended well with nothing amiss. */
export const works = (call: Call | undefined): call is ObservedCall =>
  isObserved(call) &&
  (call.observed.outcome === 'requested' || (endedWell(call.observed) && call.observed.hiddenFailure === undefined));

/** Whether the code or the server ended a call with an error. */
export const failed = (call: Call | undefined): call is ObservedCall =>
  isObserved(call) && ['refused', 'failed', 'crashed'].includes(call.observed.outcome);

/** Whether a call got as far as a request or a result. One that ends well with neither may have given up quietly. */
export const getsFar = (call: Call | undefined): call is ObservedCall =>
  works(call) && (call.observed.outcome !== 'empty' || call.observed.requests?.length !== 0);
