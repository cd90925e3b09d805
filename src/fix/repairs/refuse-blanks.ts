import { blank } from '../../../probes/blank.js';
import { findCall, getsFar, isAccepted } from '../../core/calls.js';
import type { Call } from '../../core/report.js';
import { hasSameTrace, mentions } from '../../core/traces.js';
import type { Edit } from '../../json/edit.js';
import { isBlank } from '../../json/values.js';
import { subjectsSent } from '../../rules/observed/answers.js';
import { invitesBlank } from '../../rules/observed/descriptions.js';
import { callsWithout, livesOnExample, modeBehind } from '../omissions.js';
import { isOnlySubject, keywordOf, type RepairContext, type Repairer, shown } from '../repair.js';

const NOT_BLANK = '\\S';

/** A working call that has a use for the field left empty: it names another subject, or the code takes another field. */
async function callWithBlank(context: RepairContext): Promise<Call | undefined> {
  const { examination, field, send } = context;
  const empty = ['empty', 'whitespace']
    .map((variant) => findCall(examination, blank, field.name, variant))
    .find(isAccepted);
  if (!empty) return undefined;
  const { fields, planning } = examination;
  const more = fields
    .filter((other) => other !== field && !Object.hasOwn(empty.arguments ?? {}, other.listedName))
    .flatMap((other) => {
      const values = other.declared.enum ?? [planning?.context.sample(other)];
      return values.map((value) => ({ ...empty.arguments, [other.listedName]: value }));
    });
  const calls = [empty, ...(await Promise.all(more.map((args) => send(args))))].filter(getsFar);
  return calls.find((call) => !getsFar(empty) || subjectsSent(examination, call).length > 0);
}

/** A list with a blank beside its items, if the code skips the blank. */
async function callWithBlankItem({ examination, field, send }: RepairContext): Promise<Call | undefined> {
  const { planning, execution } = examination;
  const items = planning?.context.sample(field);
  if (!Array.isArray(items) || typeof items[0] !== 'string') return undefined;
  const sent = (list: unknown[]) => send({ ...execution?.control?.arguments, [field.listedName]: list });
  const [plain, padded] = await Promise.all([sent(items), sent(['', ...items])]);
  const usesItems = getsFar(plain) && mentions(plain.observed, items);
  return usesItems && getsFar(padded) && hasSameTrace(plain.observed, padded.observed) ? padded : undefined;
}

/** Forms and agents send a blank for an optional field that they have no use for. */
async function mayGoUnused(context: RepairContext): Promise<boolean> {
  const { examination, field, isCodeSeen } = context;
  if (!isOnlySubject(examination, field) || modeBehind(context, field)) return true;
  const calls = isCodeSeen ? await callsWithout(context, field) : [];
  const { default: example } = field.declared;
  return calls.filter(getsFar).some((call) => isBlank(example) || !livesOnExample(context, call, example));
}

export const refuseBlanks: Repairer = async (context) => {
  const { examination, field, reported, policy, isCodeSeen } = context;
  if (policy !== 'ask' || !reported.has('blank-subject') || invitesBlank(field)) return undefined;
  const { name, declared, required } = field;
  const skip = (why: string) => ({ field: name, reason: `still takes blanks: ${why}.` });
  if (!required && (await mayGoUnused(context))) return undefined;
  const passes = (variant: string) => isAccepted(findCall(examination, blank, name, variant));
  const text = declared.type === 'array' ? declared.items : declared;
  if (text?.pattern !== undefined && (text === declared || passes('whitespace')))
    return skip('its own pattern allows them');
  if (!required && declared.default !== undefined && isBlank(declared.default)) return skip('its own default is one');
  if (!isCodeSeen && !isOnlySubject(examination, field))
    return skip('a call that names another subject may send one, and the code was not checked');
  const working = isCodeSeen ? ((await callWithBlank(context)) ?? (await callWithBlankItem(context))) : undefined;
  if (working) return skip(`${shown(context, working.arguments)} works`);

  const edits: Edit[] = [];
  if (declared.type !== 'array') edits.push({ path: keywordOf(field, 'pattern'), set: NOT_BLANK });
  else if (passes('empty')) edits.push({ path: keywordOf(field, 'minItems'), set: 1 });
  if (declared.type === 'array' && passes('whitespace')) {
    edits.push(
      text
        ? { path: keywordOf(field, 'items', 'pattern'), set: NOT_BLANK }
        : { path: keywordOf(field, 'items'), set: { type: 'string', pattern: NOT_BLANK } },
    );
  }
  return { field: name, mends: ['blank-subject'], intends: 'blank', summary: 'refuses blanks.', edits };
};
