import { getsFar } from '../src/core/calls.js';
import type { Probe } from '../src/core/probe.js';
import { base } from './base.js';
import { possibleSubjects, varied } from './variations.js';

/** Unlike `omitted`, it starts from a call that works, so one field that the code needs does not hide the others. */
export const leftOut: Probe = {
  name: 'left-out',
  summary: 'A working call with one field left out',
  priority: 12,
  depths: ['dry-run', 'run'],
  invited: true,
  *calls(context) {
    const { control, fields, made } = context;
    if (!control) return;
    const subjects = possibleSubjects(context);
    const isLacking = !made(base).some(getsFar);
    for (const field of fields) {
      const mayBeNeeded =
        isLacking && field.declared.default === undefined && Object.hasOwn(control.arguments ?? {}, field.listedName);
      if (!field.listedRequired && (mayBeNeeded || subjects.includes(field))) yield varied(control, field, undefined);
    }
  },
};
