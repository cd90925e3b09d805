import { getsFar, isObserved, type ObservedCall } from '../../core/calls.js';
import { isBlank } from '../../json/values.js';
import type { ListedCallFailure } from '../../rules/listed-call-fails.js';
import { causeKey } from '../../rules/observed/answers.js';
import { invitesBlank } from '../../rules/observed/descriptions.js';
import { callsWithout, usualCallsWithout } from '../omissions.js';
import { type Checked, keywordOf, makeRequired, type RepairContext, type Repairer, shown } from '../repair.js';

/** The groups of fields for want of which the minimal call fails: all of a group, or any one of it. */
export const lackedFields = ({ report }: Checked, wanted: 'needs' | 'one-of'): string[][] =>
  report.findings.flatMap(({ rule, severity, data }) => {
    const failure = rule === 'listed-call-fails' && severity !== 'note' ? (data as ListedCallFailure) : undefined;
    return failure?.kind === wanted ? [failure.fields] : [];
  });

export const isNeeded = (context: RepairContext): boolean =>
  lackedFields(context, 'needs').some((names) => names.includes(context.field.name));

const placeOf = ({ observed }: ObservedCall) => JSON.stringify(observed.location ?? causeKey(observed));

/** A field becomes required only if the code fails without it in every mode, and at the same places. */
export const neededField: Repairer = async (context) => {
  const { field } = context;
  const { name, required, declared } = field;
  if (required || !isBlank(declared.default) || !isNeeded(context)) return undefined;
  const staysOptional = (why: string) => ({ field: name, reason: `stays optional: ${why}.` });
  if (invitesBlank(field)) return staysOptional('its description says that it may be left empty');

  const calls = await callsWithout(context, field);
  const working = calls.find(getsFar);
  if (working) return staysOptional(`${shown(context, working.arguments)} works without it`);
  const usual = usualCallsWithout(context, field).map((args) => context.send(args));
  const places = new Set((await Promise.all(usual)).filter(isObserved).map(placeOf));
  const other = calls.find((call) => !isObserved(call) || !places.has(placeOf(call)));
  if (other) return staysOptional(`the code may not need it for ${shown(context, other.arguments)}`);

  return {
    field: name,
    mends: [],
    summary: 'becomes required: the code fails without it.',
    edits: [
      makeRequired(field),
      ...(declared.default === undefined ? [] : [{ path: keywordOf(field, 'default'), removeKey: true as const }]),
    ],
  };
};
