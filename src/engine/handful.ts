import { isDeepStrictEqual } from 'node:util';
import { isAccepted } from '../core/calls.js';
import type { Call } from '../core/report.js';
import type { Examination } from '../core/rule.js';

export const HANDFUL = 16;

/** Calls that would reach the tool's code as one input. The first is made, and all share its observation. */
export type SameCalls = [Call, ...Call[]];

/** Most telling first. */
const PROBES = [
  'typical',
  'prefill',
  'minimal',
  'empty',
  'no-arguments',
  'upstream-down',
  'configured',
  'omitted',
  'blank',
  'strictest',
  'blank-filter',
];

const rankOf = ({ id, probe }: Call) =>
  probe === 'blank' && id.endsWith(':whitespace') ? PROBES.length : PROBES.indexOf(probe);

function isWorthMaking({ model, allows }: Examination, call: Call): boolean {
  if (call.undetermined || !PROBES.includes(call.probe)) return false;
  if (model) return isAccepted(call);
  // Whether a server does without what it lists as required is known only by asking it.
  return allows(call) || call.probe === 'empty' || call.probe === 'omitted';
}

/**
 * The calls worth a real run, most telling first, so the first is the control. Take `HANDFUL` of them or fewer.
 * `canMake` leaves out those that the caller has no way to make, such as `upstream-down` and the platform's route.
 */
export function handfulOf(examination: Examination, canMake: (call: Call) => boolean = () => true): SameCalls[] {
  const { model, settings } = examination;
  const possible = [...examination.calls.values()].filter((call) => isWorthMaking(examination, call) && canMake(call));
  // The typical call stands in for a prefill that cannot be sent, or that lacks the config's samples.
  const prefillServes = !settings.samples && possible.some(({ probe }) => probe === 'prefill');
  const chosen = possible.filter(({ probe }) => !(probe === 'typical' && prefillServes));

  const groups: { condition: unknown; calls: SameCalls }[] = [];
  for (const call of chosen.sort((a, b) => rankOf(a) - rankOf(b))) {
    const input = model ? model.trace(call.arguments, call.route).input : call.arguments;
    const condition = [input, call.probe === 'upstream-down'];
    const group = groups.find((earlier) => isDeepStrictEqual(earlier.condition, condition));
    if (group) group.calls.push(call);
    else groups.push({ condition, calls: [call] });
  }
  return groups.map(({ calls }) => calls);
}
