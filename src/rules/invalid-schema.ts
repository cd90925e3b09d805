import { type Problem, problemInWords } from '../core/problems.js';
import { defineRule, type Examination, type Fault } from '../core/rule.js';
import type { ReadProblem, Target } from '../core/target.js';
import { locator } from '../json/document.js';

/** What was wrong with a target's files, as faults of one rule. */
export function readProblemsOf(target: Target, wanted: ReadProblem['rule']): Fault<Problem>[] {
  const problems = [...target.problems, ...(target.storageProblems ?? [])];
  return problems.flatMap(({ rule, data, location }) => (rule === wanted ? { data, location } : []));
}

function* schemaFaults({ target: { source }, schemaProblems }: Examination): Iterable<Fault<Problem>> {
  for (const { data, message: cause, field, path, inTool } of schemaProblems) {
    const location = inTool && source ? locator(source.document)([...source.at.slice(0, -1), ...path]) : undefined;
    yield { field, data: data ?? { code: 'not-buildable', cause }, at: path, location };
  }
}

export const invalidSchema = defineRule<Problem>({
  severity: 'error',
  summary: 'A schema cannot be read, or would be refused.',
  find: (examination) => [...readProblemsOf(examination.target, 'invalid-schema'), ...schemaFaults(examination)],
  word: problemInWords,
});
