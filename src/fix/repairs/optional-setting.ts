import { type Repairer, unrequire } from '../repair.js';

export const optionalSetting: Repairer = ({ field, reported }) => {
  if (field.kind !== 'setting' || !reported.has('required-with-default')) return undefined;
  const proviso = field.declared.editor === 'proxy' ? ' A call may now choose no proxy at all.' : '';
  return {
    field: field.name,
    mends: ['required-with-default'],
    summary: `leaves "required": it is a setting, and its default covers it.${proviso}`,
    edits: [unrequire(field)],
  };
};
