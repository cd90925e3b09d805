import type { Field } from '../core/report.js';
import type { Examination } from '../core/rule.js';
import { hasType } from '../json/schema.js';
import { isBlank } from '../json/values.js';
import { redactor } from '../secrets/redact.js';
import { secretsOf } from '../secrets/report.js';
import { sampleOf } from '../synthesis/sample.js';
import { withoutOwner } from '../text/name-pattern.js';
import { listOf, quote, spaced } from '../text/words.js';
import { holdsSubject } from './inner-subjects.js';
import { type AskedField, DEFAULTS, type Policy } from './policy.js';
import { setsScope } from './scope.js';

export interface Draft {
  policy: Policy;
  /** What its author should look over. */
  remarks: string[];
}

const quoted = (fields: Field[]) =>
  listOf(
    fields.map(({ name }) => `"${name}"`),
    8,
  );

const askFor = ({ declared }: Field): AskedField =>
  (declared.editor === 'textarea' &&
    hasType(declared, 'string') &&
    /\b(per|each|new) ?line|lines?\b/i.test(declared.description ?? '')) ||
  declared.editor === 'stringList'
    ? { lines: true }
    : {};

/**
 * A policy that starts as it is. It asks for the subjects and for the settings that say where or when an answer holds,
 * and pins the other settings that the Actor cannot do without.
 */
export function draftPolicy(examination: Examination, actor: string): Draft {
  const { target, model, fields } = examination;
  const redact = redactor(secretsOf(examination));
  const fallbacks = model?.platform.fill({}) ?? {};
  const accepts = ({ name }: Field, value: unknown) => model?.platform.accepts(name, value) === true;
  const subjects = fields.filter(holdsSubject);
  const needed = subjects.filter(
    (field) => field.required || !isBlank(fallbacks[field.name]) || !accepts(field, undefined),
  );
  const scopes = fields.filter(
    (field) =>
      !holdsSubject(field) &&
      setsScope(field) &&
      (field.required || !isBlank(fallbacks[field.name] ?? field.declared.prefill)),
  );
  const asked = [...(needed.length > 0 ? needed : subjects.slice(0, 1)), ...scopes];

  const pins: [Field, unknown][] = [];
  const allowDefault: string[] = [];
  for (const field of fields) {
    if (asked.includes(field) || (!field.required && accepts(field, undefined))) continue;
    // An agent does not have the secret in a default, and a policy should not repeat it.
    if (redact(fallbacks[field.name]) !== fallbacks[field.name]) {
      allowDefault.push(field.name);
      continue;
    }
    const sample = field.secret ? undefined : sampleOf(field.declared, field.name, (value) => accepts(field, value));
    if (sample && !sample.isMadeUp && redact(sample.value) === sample.value) pins.push([field, sample.value]);
    else asked.push(field);
  }

  const unasked = subjects.filter((field) => !asked.includes(field));
  const secrets = asked.filter(({ secret }) => secret);
  const undecided = fields.filter(
    (field) =>
      !asked.includes(field) && !field.required && field.declared.editor !== 'proxy' && !isBlank(fallbacks[field.name]),
  );
  const remarks = [
    scopes.length > 0 &&
      `The agent is asked for ${quoted(scopes)}, on which the answer's meaning depends. Pin one to serve a single value.`,
    ...pins.map(
      ([{ name }, value]) => `"${name}" is pinned to ${quote(value)}. Decide whether the agent should choose.`,
    ),
    undecided.length > 0 &&
      `These keep the Actor's default in every call. Decide on each that changes the answer's meaning, and ask for it or pin it: ${undecided.map(({ name }) => `${name} = ${quote(redact(fallbacks[name]), 30)}`).join(', ')}.`,
    unasked.length > 0 && `These look like subjects too, and are left out: ${quoted(unasked)}.`,
    secrets.length > 0 &&
      `The agent is asked for ${quoted(secrets)}. Pin a secret instead, and keep the policy private.`,
    'Add "expect" and "select" once you have seen a record.',
  ].filter((remark) => typeof remark === 'string');

  const shortName = withoutOwner(target.name);
  const tool = {
    name:
      spaced(shortName)
        .replace(/[^a-z\d]+/g, '_')
        .slice(0, 64) || 'tool',
    actor,
    description: redact(model?.actor.description.trim()) || model?.schema?.title?.trim() || shortName,
    ask: Object.fromEntries(asked.map((field) => [field.name, askFor(field)])),
    pin: Object.fromEntries(pins.map(([{ name }, value]) => [name, value])),
    ...(allowDefault.length > 0 && { allowDefault }),
    ...DEFAULTS,
  };
  return { policy: { formatVersion: 1, tools: [tool] }, remarks };
}
