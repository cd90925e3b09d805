import type { ActorModel } from '../apify/model.js';
import { isStripped } from '../apify/names.js';
import { minimumUsd, type PricedActor } from '../apify/pricing.js';
import type { Field } from '../core/report.js';
import { hasType } from '../json/schema.js';
import { isBlank, type JsonPath, own } from '../json/values.js';
import type { Redact } from '../secrets/redact.js';
import { didYouMean } from '../text/near-miss.js';
import { listOf, quote } from '../text/words.js';
import { holdsSubject } from './inner-subjects.js';
import { type AskedField, requestedField, type ToolPolicy } from './policy.js';
import { setsScope } from './scope.js';

/** A way in which a tool's policy does not fit its Actor. The path starts at the tool. */
export type PolicyProblem = [path: JsonPath, reason: string];

export interface PolicyAndActor {
  policy: ToolPolicy;
  model: ActorModel;
  fields: readonly Field[];
  priced?: PricedActor;
  redact: Redact;
}

function* namedFields({ ask, pin = {}, allowDefault = [], expect = {} }: ToolPolicy): Iterable<[string, JsonPath]> {
  for (const name of Object.keys(ask)) yield [name, ['ask', name]];
  for (const name of Object.keys(pin)) yield [name, ['pin', name]];
  for (const [at, name] of allowDefault.entries()) yield [name, ['allowDefault', at]];
  for (const [key, expected] of Object.entries(expect)) {
    const name = requestedField(expected);
    if (name !== undefined) yield [name, ['expect', key, '$request']];
  }
}

/** Why the Actor would refuse a value for a field, if it would. */
function refusalOf({ model, redact }: PolicyAndActor, { name, declared }: Field, value: unknown): string | undefined {
  if (model.platform.accepts(name, value)) return undefined;
  const words = model.platform.fieldRefusal(name, value) ?? 'its pattern takes too long to match';
  const near = typeof value === 'string' ? didYouMean(value, declared.enum?.map(String) ?? []) : '';
  return `the Actor would refuse ${quote(redact(value))}: ${words.replace(/\.$/, '')}.${near}`;
}

function* askProblems(context: PolicyAndActor, field: Field, asked: AskedField): Iterable<PolicyProblem> {
  const { name, declared } = field;
  const isText = hasType(declared, 'string') || declared.editor === 'stringList' || declared.items?.type === 'string';
  if (asked.lines && !isText) yield [['ask', name, 'lines'], `"${name}" is no text, so it has no lines`];
  for (const [at, choice] of (asked.enum ?? []).entries()) {
    // One item may be too few for a list, so its choices are held to the Actor's own.
    const known = declared.items?.enum;
    const problem = !hasType(declared, 'array')
      ? refusalOf(context, field, choice)
      : known &&
        !known.includes(choice) &&
        `"${name}" has no choice ${quote(choice)}.${didYouMean(String(choice), known.map(String))}`;
    if (problem) yield [['ask', name, 'enum', at], problem];
  }
}

function* fieldProblems(context: PolicyAndActor, field: Field, fallback: unknown): Iterable<PolicyProblem> {
  const { policy, model, redact } = context;
  const { name, required } = field;
  const [asked, pinned] = [own(policy.ask, name), own(policy.pin, name)];
  if (pinned !== undefined) {
    const problem = asked ? `"${name}" is both asked and pinned` : refusalOf(context, field, pinned);
    if (problem) yield [['pin', name], problem];
    return;
  }
  if (asked) yield* askProblems(context, field, asked);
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
      `the subject "${name}" ${state}, so a call could be answered about ${quote(redact(fallback))}. ${ways}${orAllow}.`,
    ];
  else if (model.platform.accepts(name, undefined) === false)
    yield [path, `"${name}" ${state}, and the Actor refuses its own default for it. ${ways}.`];
}

/** A misspelled or unselected key would leave a group without effect, or withhold its amounts from every record. */
function* groupProblems({ together = [], select = [] }: ToolPolicy): Iterable<PolicyProblem> {
  for (const [at, group] of together.entries()) {
    const [first = ''] = group;
    const lacking = group.filter((key) => !select.includes(key));
    const others = select.filter((key) => !group.includes(key));
    for (const key of lacking) {
      const hint = key.includes('.') ? ' Only top-level keys can be grouped.' : didYouMean(key, others);
      if (hint) yield [['together', at, group.indexOf(key)], `"select" has no "${key}".${hint}`];
    }
    if (select.includes(first) && lacking.length > 0)
      yield [
        ['together', at],
        `"select" has "${first}" and lacks ${listOf(lacking.map((key) => `"${key}"`))}, which must go with it`,
      ];
  }
}

export function* policyProblems(context: PolicyAndActor): Iterable<PolicyProblem> {
  const { policy, model, fields, priced } = context;
  for (const [name, reason] of model.platform.broken)
    yield [['actor'], `the Actor's field "${name}" is broken: ${reason}`];
  const names = fields.map(({ name }) => name);
  for (const [name, path] of namedFields(policy)) {
    if (!names.includes(name)) yield [path, `${model.actor.name} has no field "${name}".${didYouMean(name, names)}`];
    else if (isStripped(name)) yield [path, `Apify's client drops a field named "${name}", so it cannot be sent`];
  }
  const fallbacks = model.platform.fill({});
  for (const field of fields) yield* fieldProblems(context, field, fallbacks[field.name]);
  yield* groupProblems(policy);
  const leastUsd = minimumUsd(priced ?? {});
  if (policy.maxUsd !== undefined && policy.maxUsd < leastUsd)
    yield [['maxUsd'], `"maxUsd" is $${policy.maxUsd}, and a run of ${model.actor.name} needs at least $${leastUsd}.`];
}

/** Says of each default that changes the answers' meaning that the policy has not decided on it. */
export function undecidedScopes({ policy, model, fields, redact }: PolicyAndActor): string[] {
  const decided = new Set([...Object.keys({ ...policy.ask, ...policy.pin }), ...(policy.allowDefault ?? [])]);
  const fallbacks = model.platform.fill({});
  return fields
    .filter((field) => setsScope(field) && !decided.has(field.name) && !isBlank(fallbacks[field.name]))
    .map(
      ({ name }) =>
        `every answer is for the default "${name}", ${quote(redact(fallbacks[name]))}. Ask for it, pin it, or list it under "allowDefault".`,
    );
}
