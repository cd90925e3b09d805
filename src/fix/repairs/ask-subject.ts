import { getsFar, isObserved } from '../../core/calls.js';
import type { Field } from '../../core/report.js';
import { mentions } from '../../core/traces.js';
import { isBlank } from '../../json/values.js';
import { subjectsSent } from '../../rules/observed/answers.js';
import { invitesBlank } from '../../rules/observed/descriptions.js';
import { callsWithout, doesWithoutDefault, livesOnExample, modeBehind } from '../omissions.js';
import {
  isOnlySubject,
  keywordOf,
  makeRequired,
  type Outcome,
  type Repair,
  type RepairContext,
  type Repairer,
  shown,
} from '../repair.js';

export const DEFAULTED_SUBJECT_RULES = ['required-with-default', 'silent-subject', 'default-overrides'];

const IF_REQUIRED = 'The agent must now supply it. Schedules and API callers that omit it will now fail.';
const IF_OPTIONAL = 'It stays optional: the code does without it.';

function repairOf(field: Field, endsRequired: boolean): Repair {
  const { default: value, prefill } = field.declared;
  const path = keywordOf(field, 'default');
  const becomesPrefill = prefill === undefined && !isBlank(value);
  const joins = endsRequired && !field.required;
  const steps = [
    joins && 'becomes required',
    value !== undefined && `loses its default${becomesPrefill ? ', which becomes its prefill' : ''}`,
  ];
  return {
    field: field.name,
    mends: DEFAULTED_SUBJECT_RULES,
    intends: 'omission',
    summary: `${steps.filter(Boolean).join(' and ')}. ${endsRequired ? IF_REQUIRED : IF_OPTIONAL}`,
    edits: [
      ...(value === undefined
        ? []
        : [becomesPrefill ? { path, renameTo: 'prefill' } : { path, removeKey: true as const }]),
      ...(joins ? [makeRequired(field)] : []),
    ],
  };
}

/** Without the code, only the omission of an Actor's one subject is sure to be a call about nothing. */
function bySchema(context: RepairContext): Outcome {
  const { examination, field } = context;
  const mode = modeBehind(context, field);
  const doubt = invitesBlank(field)
    ? 'its description says that it may be left empty'
    : !isOnlySubject(examination, field)
      ? 'a call may name another subject and rely on this default'
      : mode && `whether it is needed may depend on "${mode.name}"`;
  if (!doubt) return repairOf(field, true);
  return { field: field.name, reason: `keeps its default: ${doubt}, and the code was not checked.` };
}

async function byCode(context: RepairContext): Promise<Outcome> {
  const { examination, report, field } = context;
  const { name, declared } = field;
  const fallback = report.findings.find((finding) => finding.field === name && finding.rule === 'silent-subject')?.data;
  const example = isBlank(declared.default) ? (fallback as { value?: unknown } | undefined)?.value : declared.default;
  if (example === undefined) return undefined;
  const calls = await callsWithout(context, field);
  if (!calls.every(isObserved)) return isBlank(declared.default) ? undefined : bySchema(context);

  const working = calls.filter(getsFar).filter((call) => !livesOnExample(context, call, example));
  if (working.length === 0 && !invitesBlank(field)) return repairOf(field, true);
  // Only the code can give up a fallback of its own, and the plan lists it with its line.
  if (isBlank(declared.default)) return undefined;
  const keeps = (why: string) => ({ field: name, reason: `keeps its default: ${why}` });
  // A default that reaches no request or row is used later on, where the dry run cannot see what its absence does.
  if (!calls.some((call) => mentions(call.observed, example)))
    return keeps('the dry run does not show what the code would do without it.');
  for (const call of working.length > 0 ? working : calls.filter(getsFar)) {
    const bare = await context.send(call.arguments ?? {}, name);
    // The code has the same fallback, so only requiring the field keeps the example out of the answer.
    if (getsFar(bare) && mentions(bare.observed, example)) return repairOf(field, true);
    if (await doesWithoutDefault(context, call, field)) continue;
    const hint = subjectsSent(examination, call).length > 0 ? ' If it is really a setting, say so in the config.' : '';
    return keeps(`${shown(context, call.arguments)} works, and the code needs it there.${hint}`);
  }
  return repairOf(field, false);
}

export const askSubject: Repairer = (context) => {
  const { field, reported, policy, isCodeSeen } = context;
  if (policy !== 'ask' || !DEFAULTED_SUBJECT_RULES.some((rule) => reported.has(rule))) return undefined;
  if (field.required) return field.declared.default === undefined ? undefined : repairOf(field, true);
  return isCodeSeen ? byCode(context) : bySchema(context);
};
