import { isRefused } from '../core/calls.js';
import type { Field } from '../core/report.js';
import type { Examination, Rule } from '../core/rule.js';
import { own } from '../json/values.js';
import { clip, quote } from '../text/words.js';
import { controlOf, endedWell, type ObservedCall, observedCalls } from './observed/answers.js';
import { blameIn } from './observed/refusal-words.js';
import { isCrash, isOutage, namesField } from './observed/words.js';

const LEAN_PROBES = ['empty', 'minimal', 'omitted'];
const INVITED_PROBES = [...LEAN_PROBES, 'typical', 'shown', 'configured', 'blank'];

const absentFields = ({ fields }: Examination, call: ObservedCall): Field[] =>
  fields.filter(({ listedName }) => own(call.arguments, listedName) === undefined);

const wordsOf = ({ observed }: ObservedCall) => observed.message ?? observed.statusMessage ?? '';

/** Whether the arguments are to blame, and not the upstream, the credentials or a value that firstcall made up. */
export function failsForInput(examination: Examination, call: ObservedCall): boolean {
  const { outcome } = call.observed;
  if (outcome !== 'refused' && outcome !== 'failed') return false;
  // A refusal that was predicted has its finding already.
  if (!INVITED_PROBES.includes(call.probe) || isRefused(call) || !examination.allows(call)) return false;
  const words = wordsOf(call);
  const control = controlOf(examination);
  const controlWorks = control !== undefined && endedWell(control.observed);
  // Refusing a blank is right. Crashing on one is not.
  if (call.probe === 'blank') return controlWorks && isCrash(words);
  if (examination.isMadeUp(call) && !(controlWorks && examination.isMadeUp(control))) {
    const named = examination.fields.filter(({ name }) => namesField(words, name));
    const absent = absentFields(examination, call);
    const isMissing =
      named.length > 0 &&
      blameIn(
        words,
        named.map(({ name }) => name),
      ) === 'missing';
    return outcome === 'refused' && isMissing && named.every((field) => absent.includes(field));
  }
  if (outcome === 'refused') return true;
  if (!LEAN_PROBES.includes(call.probe) || isOutage(words)) return false;
  // An Actor that works with more input, and fails with less, fails for lack of it.
  return examination.model && controlWorks ? true : isCrash(words) && absentFields(examination, call).length > 0;
}

export const listedCallFails: Rule = {
  severity: 'error',
  summary: 'A call that the listing allows is refused, or crashes, for a missing or wrong argument.',
  *find(examination) {
    const causes = new Set<string>();
    for (const call of observedCalls(examination)) {
      if (!failsForInput(examination, call)) continue;
      const words = wordsOf(call);
      const field = absentFields(examination, call).find(({ name }) => namesField(words, name))?.name ?? call.field;
      const marks = [`words ${words.replace(/\d+/g, '')}`, ...(field === undefined ? [] : [`field ${field}`])];
      if (marks.some((mark) => causes.has(mark))) continue;
      for (const mark of marks) causes.add(mark);
      const ending = call.observed.outcome === 'refused' ? 'is refused' : 'fails';
      yield {
        field,
        message: `The listing allows ${quote(call.arguments)}, and that call ${ending}${words && `: ${clip(words, 200).replace(/\.$/, '')}`}.`,
        advice: 'List as required what the code cannot do without, or have the code do without it.',
        call,
      };
    }
  },
};
