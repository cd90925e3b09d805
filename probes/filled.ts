import { failed } from '../src/core/calls.js';
import type { Probe } from '../src/core/probe.js';
import { isBlank } from '../src/json/values.js';
import { typical } from './typical.js';

/** Finds a call that works where the code needs several fields that have no example. */
export const filled: Probe = {
  name: 'filled',
  summary: 'A failing call, with every subject and credential filled in',
  priority: 4,
  round: 2,
  depths: ['dry-run', 'run'],
  invited: true,
  *calls({ fields, sample, made }) {
    const call = made(typical).find(failed);
    const lacking = fields.filter(
      (field) =>
        (field.kind === 'subject' || field.secret || field.unsure) &&
        isBlank(field.declared.default) &&
        sample(field) !== undefined,
    );
    const values = Object.fromEntries(lacking.map((field) => [field.listedName, sample(field)]));
    if (call) yield { arguments: { ...values, ...call.arguments } };
  },
};
