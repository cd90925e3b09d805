import type { Probe, ProbeCall, ProbeContext } from '../src/core/probe.js';
import { own } from '../src/json/values.js';

/** The base call, with every prefill and every sample from the config. */
function typicalCall({ base, fields, settings, sample }: ProbeContext): ProbeCall {
  const shown = fields.flatMap((field) => {
    const isSampled = own(settings.samples, field.name) !== undefined;
    const value = isSampled || field.listed.prefill !== undefined ? sample(field) : undefined;
    return value === undefined ? [] : [[field.listedName, value]];
  });
  return { ...base, arguments: { ...base.arguments, ...Object.fromEntries(shown) } };
}

/** What a careful agent would send. It is the call most likely to work, so it is usually the control. */
export const typical: Probe = {
  name: 'typical',
  summary: 'A good call, with every example filled in',
  priority: 2,
  round: 1,
  depths: ['dry-run', 'run', 'live'],
  invited: true,
  calls: (context) => [typicalCall(context)],
};
