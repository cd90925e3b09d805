import type { ActorModel } from '../apify/model.js';
import { isStripped } from '../apify/names.js';
import type { Field } from '../core/report.js';
import { hasType } from '../json/schema.js';
import { isBlank, type JsonPath, own } from '../json/values.js';
import { redactor } from '../secrets/redact.js';
import { didYouMean } from '../text/near-miss.js';
import { listOf, quote } from '../text/words.js';
import { holdsSubject } from './inner-subjects.js';
import type { ToolPolicy } from './policy.js';

/** A way in which a tool's policy does not fit its Actor. The path starts at the tool. */
export type Misfit = [path: JsonPath, reason: string];

function* namedFields({ ask, pin = {}, allowDefault = [] }: ToolPolicy): Iterable<[string, JsonPath]> {
  for (const name of Object.keys(ask)) yield [name, ['ask', name]];
  for (const name of Object.keys(pin)) yield [name, ['pin', name]];
  for (const [at, name] of allowDefault.entries()) yield [name, ['allowDefault', at]];
}

function pinFault({ platform }: ActorModel, { name, secret, declared }: Field, value: unknown): string | undefined {
  if (platform.accepts(name, value)) return undefined;
  const words = platform.fieldRefusal(name, value) ?? 'its pattern takes too long to match';
  const shown = secret ? 'the value' : quote(value);
  const near = typeof value === 'string' && !secret ? didYouMean(value, declared.enum?.map(String) ?? []) : '';
  return `the Actor would refuse ${shown}: ${redactor(secret ? [value] : [])(words).replace(/\.$/, '')}.${near}`;
}

function* fieldMisfits(policy: ToolPolicy, model: ActorModel, field: Field, fallback: unknown): Iterable<Misfit> {
  const { name, declared, required } = field;
  const [asked, pinned] = [own(policy.ask, name), own(policy.pin, name)];
  if (pinned !== undefined) {
    const fault = asked ? `"${name}" is both asked and pinned` : pinFault(model, field, pinned);
    if (fault) yield [['pin', name], fault];
    return;
  }
  const isText = hasType(declared, 'string') || declared.editor === 'stringList' || declared.items?.type === 'string';
  if (asked?.lines && !isText) yield [['ask', name, 'lines'], `"${name}" is no text, so it has no lines`];
  if (asked && !asked.optional) return;

  const [path, state, ways]: [JsonPath, string, string] = asked
    ? [['ask', name], 'is asked as optional', 'Make it required']
    : [['ask'], 'is neither asked nor pinned', 'Ask for it or pin it'];
  const isAllowed = policy.allowDefault?.includes(name);
  const orAllow = ', or list it under "allowDefault"';
  if (required && (fallback === undefined || !isAllowed))
    yield [path, `the Actor requires "${name}", which ${state}. ${ways}${fallback === undefined ? '' : orAllow}.`];
  else if (holdsSubject(field) && !isBlank(fallback) && !isAllowed)
    yield [
      path,
      `the subject "${name}" ${state}, so a call could be answered about ${quote(fallback)}. ${ways}${orAllow}.`,
    ];
  else if (model.platform.accepts(name, undefined) === false)
    yield [path, `"${name}" ${state}, and the Actor refuses its own default for it. ${ways}.`];
}

export function* misfitsOf(policy: ToolPolicy, model: ActorModel, fields: readonly Field[]): Iterable<Misfit> {
  for (const [name, reason] of model.platform.broken)
    yield [['actor'], `the Actor's field "${name}" is broken: ${reason}`];
  const names = fields.map(({ name }) => name);
  for (const [name, path] of namedFields(policy)) {
    if (!names.includes(name)) yield [path, `${model.actor.name} has no field "${name}".${didYouMean(name, names)}`];
    else if (isStripped(name)) yield [path, `Apify's client drops a field named "${name}", so it cannot be sent`];
  }
  const fallbacks = model.platform.fill({});
  for (const field of fields) yield* fieldMisfits(policy, model, field, fallbacks[field.name]);
  for (const [at, group] of (policy.together ?? []).entries()) {
    const [first = ''] = group;
    const { select = [] } = policy;
    // Either would leave the group without effect, and an amount without its currency.
    const hint = first.includes('.') ? ' Only top-level keys can be grouped.' : didYouMean(first, select);
    if (hint && !select.includes(first)) yield [['together', at, 0], `"select" has no "${first}".${hint}`];
    const lacking = group.filter((name) => select.includes(first) && !select.includes(name));
    if (lacking.length > 0)
      yield [
        ['together', at],
        `"select" has "${first}" and lacks ${listOf(lacking.map((name) => `"${name}"`))}, which must go with it`,
      ];
  }
}
