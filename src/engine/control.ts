import { getsFar, type ObservedCall, sizeOf, works } from '../core/calls.js';
import type { Call } from '../core/report.js';
import type { Examination } from '../core/rule.js';

/**
 * The call that the others are compared with: of the invited calls that worked, the one that got furthest. Among
 * equals, one with the author's own values comes first, and then the fullest.
 */
export function chooseControl({ madeUpIn }: Examination, made: readonly Call[]): Call | undefined {
  const merits = (call: ObservedCall) => [
    Number(getsFar(call)),
    Math.min(call.observed.requests?.length ?? 0, 1),
    Number(call.observed.outcome !== 'empty'),
    Number(madeUpIn(call).length === 0),
    sizeOf(call),
  ];
  const byMerit = (a: ObservedCall, b: ObservedCall) => {
    const [first, second] = [merits(a), merits(b)];
    return second.map((merit, at) => merit - (first[at] ?? 0)).find((gap) => gap !== 0) ?? 0;
  };
  // The form's call is no model for the others, since it goes past the server.
  return made
    .filter(works)
    .filter(({ invited, route }) => invited && route === 'tool')
    .sort(byMerit)[0];
}
