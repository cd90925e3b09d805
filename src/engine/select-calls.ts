import { isAccepted, isPlainCall } from '../core/calls.js';
import type { Probe, Round } from '../core/probe.js';
import type { Call } from '../core/report.js';
import type { Examination } from '../core/rule.js';
import { type JsonObject, sortedEntries, without } from '../json/values.js';
import type { Sender } from './executor.js';

/** What the tool's code gets: for an Actor, the input with its defaults filled in. */
export function inputOf({ model }: Examination, { predicted, arguments: args, withoutDefault }: Call) {
  const input: JsonObject | undefined = model ? model.platform.fill(predicted?.forwarded ?? {}) : args;
  return input && withoutDefault !== undefined ? without(input, withoutDefault) : input;
}

/** Calls with one key reach the code alike, so one is made and all share its observation. */
export function sameCallKey(examination: Examination, call: Call): string {
  const input = inputOf(examination, call);
  return JSON.stringify([call.upstream, input && sortedEntries(input)]);
}

/** Whether a call can get as far as the tool's code. Only Apify's refusals are known beforehand. */
export const reachesCode = ({ model }: Examination, call: Call): boolean => !call.doubt && (!model || isAccepted(call));

export const isInRound = (probe: Probe, round: Round, { depth }: Sender): boolean =>
  (probe.round ?? 3) === round && (probe.depths?.includes(depth) ?? true);

/** The calls that are worth making in a round, the most telling first. */
export function selectCalls(examination: Examination, round: Round, sender: Sender): Call[] {
  const { planning, calls, model, allows } = examination;
  const probes = new Map(
    planning?.probes.filter((probe) => isInRound(probe, round, sender)).map((probe) => [probe.name, probe]),
  );
  const isWorthMaking = (call: Call) =>
    probes.has(call.probe) &&
    reachesCode(examination, call) &&
    (model !== undefined || probes.get(call.probe)?.mayBreakListing || allows(call)) &&
    (sender.canSend ?? isPlainCall)(call);
  const priorityOf = (call: Call) => probes.get(call.probe)?.priority ?? 0;
  return [...calls.values()].filter(isWorthMaking).sort((a, b) => priorityOf(a) - priorityOf(b));
}
