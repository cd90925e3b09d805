import type { Field } from '../core/report.js';
import type { Examination } from '../core/rule.js';
import { hasType } from '../json/schema.js';
import { isBlank } from '../json/values.js';
import { sampleOf } from '../synthesis/sample.js';
import { listOf, quote, spaced } from '../text/words.js';
import { holdsSubject } from './inner-subjects.js';
import { type AskedField, DEFAULTS, type Policy } from './policy.js';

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

/** A policy that starts as it is: it asks for the subjects, and pins the settings that the Actor cannot do without. */
export function draftPolicy({ target, model, fields }: Examination, actor: string): Draft {
  const fallbacks = model?.platform.fill({}) ?? {};
  const accepts = ({ name }: Field, value: unknown) => model?.platform.accepts(name, value) === true;
  const subjects = fields.filter(holdsSubject);
  const needed = subjects.filter(
    (field) => field.required || !isBlank(fallbacks[field.name]) || !accepts(field, undefined),
  );
  const asked = needed.length > 0 ? needed : subjects.slice(0, 1);

  const pins: [Field, unknown][] = [];
  for (const field of fields) {
    if (asked.includes(field) || (!field.required && accepts(field, undefined))) continue;
    const sample = field.secret ? undefined : sampleOf(field.declared, field.name, (value) => accepts(field, value));
    if (sample && !sample.isMadeUp) pins.push([field, sample.value]);
    else asked.push(field);
  }

  const unasked = subjects.filter((field) => !asked.includes(field));
  const secrets = asked.filter(({ secret }) => secret);
  const remarks = [
    ...pins.map(([{ name }, value]) => `"${name}" is pinned to ${quote(value)}. Check that this is what you want.`),
    unasked.length > 0 && `These look like subjects too, and are left out: ${quoted(unasked)}.`,
    secrets.length > 0 &&
      `The agent is asked for ${quoted(secrets)}. Pin a secret instead, and keep the policy private.`,
    'Add "expect" and "select" once you have seen a record.',
  ].filter((remark) => typeof remark === 'string');

  const shortName = target.name.slice(target.name.indexOf('/') + 1);
  const tool = {
    name:
      spaced(shortName)
        .replace(/[^a-z\d]+/g, '_')
        .slice(0, 64) || 'tool',
    actor,
    description: model?.actor.description.trim() || model?.schema?.title?.trim() || shortName,
    ask: Object.fromEntries(asked.map((field) => [field.name, askFor(field)])),
    pin: Object.fromEntries(pins.map(([{ name }, value]) => [name, value])),
    ...DEFAULTS,
  };
  return { policy: { formatVersion: 1, tools: [tool] }, remarks };
}
