import type { Probe } from './probe.js';
import type { Call } from './report.js';
import type { Examination } from './rule.js';

export function callId(probe: string, field?: string, variant?: string): string {
  const id = field === undefined ? probe : `${probe}:${field}`;
  return variant === undefined ? id : `${id}:${variant}`;
}

export function findCall({ calls }: Examination, probe: Probe, field?: string, variant?: string): Call | undefined {
  return calls.get(callId(probe.name, field, variant));
}

export const isFrom = (call: Call, ...probes: Probe[]): boolean => probes.some(({ name }) => name === call.probe);

export const isAccepted = (call: Call | undefined): call is Call => call?.predicted?.verdict === 'accepted';

export const isRefused = (call: Call | undefined): call is Call & Required<Pick<Call, 'predicted'>> =>
  call?.predicted !== undefined && call.predicted.verdict !== 'accepted';

/** "the server" or "the platform". */
export const refuser = (call: Call): string =>
  call.predicted?.verdict === 'rejected-by-server' ? 'the server' : 'the platform';
