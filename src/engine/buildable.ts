import type { Examination } from '../core/rule.js';

/** Whether Apify would refuse to build an Actor, for one of its schemas. */
export const isUnbuildable = ({ target, schemaProblems }: Examination): boolean =>
  target.kind === 'actor' &&
  schemaProblems.length +
    (target.storageProblems?.length ?? 0) +
    target.problems.filter(({ rule }) => rule === 'invalid-schema').length >
    0;
