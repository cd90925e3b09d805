import { minimal } from '../../probes/minimal.js';
import { findCall, isAccepted, isObserved } from '../core/calls.js';
import { defineRule } from '../core/rule.js';
import { listOf, quote } from '../text/words.js';
import { getsSubject } from './observed/answers.js';
import { invitesBlank, statesOneIsNeeded } from './observed/descriptions.js';

export const noSubject = defineRule({
  severity: 'warning',
  summary: 'The minimal call is accepted, and names nothing to work on.',
  *find(examination) {
    const call = findCall(examination, minimal);
    const subjects = examination.fields.filter(({ kind }) => kind === 'subject');
    const isSeen = isObserved(call) && call.observed.outcome !== 'accepted';
    if (!isAccepted(call) || isSeen || subjects.length === 0 || getsSubject(examination, call)) return;
    const isStated = statesOneIsNeeded(subjects) || subjects.every(invitesBlank);
    const data = { arguments: call.arguments, fields: subjects.map(({ name }) => name) };
    yield { severity: isStated ? 'note' : undefined, field: subjects[0]?.name, call, data };
  },
  word: (data) => ({
    message: `${quote(data.arguments)} starts a run with nothing to work on: ${listOf(data.fields.map((name) => `"${name}"`))} may be left out.`,
    advice: 'Make the subject required. Where any of several will do, say in their descriptions that one is required.',
  }),
});
