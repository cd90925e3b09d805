import type { Examination, Rule, RuleFinding } from '../core/rule.js';
import { locator } from '../json/document.js';

function* schemaFindings({ target: { kind, source }, schemaProblems }: Examination): Iterable<RuleFinding> {
  for (const { message, field, path, inTool } of schemaProblems) {
    const location = inTool && source ? locator(source.document)([...source.at.slice(0, -1), ...path]) : undefined;
    const advice =
      kind === 'actor'
        ? 'Mend the schema: Apify will not build the Actor as it stands.'
        : 'Mend the schema: clients drop such a tool, and some drop the whole listing.';
    yield { field, message: message.replace(/\.?$/, '.'), advice, at: path, location };
  }
}

export const invalidSchema: Rule = {
  severity: 'error',
  summary: 'The schema cannot be read, or would be refused.',
  find: (examination) => [
    ...examination.target.problems.filter(({ rule }) => rule === 'invalid-schema'),
    ...schemaFindings(examination),
  ],
};
