import type { ActorModel } from '../apify/model.js';
import { settingsFor } from '../config/settings.js';
import { callId } from '../core/calls.js';
import type { Probe, ProbeCall, ProbeContext } from '../core/probe.js';
import type { Call } from '../core/report.js';
import type { Examination } from '../core/rule.js';
import type { Config, TargetSettings } from '../core/settings.js';
import type { Target } from '../core/target.js';
import { asDoubt, type Doubt } from '../doubts/index.js';
import type { Tool } from '../json/schema.js';
import { compileValidator, type Validator } from '../json/validator.js';
import { isObject, type JsonObject, valueAt } from '../json/values.js';
import { doubtFrom, Undetermined } from '../system/errors.js';
import { LIMITS } from '../system/limits.js';
import { actorContract } from './actor-contract.js';
import { type Contract, uncallable } from './contract.js';
import { planProbing } from './probe-context.js';
import { toolContract } from './tool-contract.js';

/** The calls in which a probe invented the value of their `field`. */
const invented = new WeakSet<object>();

function contractOf(target: Target, settings: TargetSettings): Contract {
  if (target.kind === 'unreadable') return uncallable([]);
  const fields = valueAt(target.kind === 'actor' ? target.actor.schema : target.tool.inputSchema, ['properties']);
  const count = isObject(fields) ? Object.keys(fields).length : 0;
  if (count > LIMITS.fields) throw new Undetermined({ code: 'too-many-fields', data: { count, limit: LIMITS.fields } });
  return target.kind === 'actor' ? actorContract(target.actor, settings) : toolContract(target.tool, settings);
}

export function predictCall(probe: Omit<Probe, 'calls'>, planned: ProbeCall, model: ActorModel | undefined): Call {
  const { field, variant, route = 'tool', expected, undetermined, upstream, withoutDefault } = planned;
  const call: Call = {
    id: callId(probe.name, field, variant),
    probe: probe.name,
    route,
    field,
    variant,
    invited: (probe.invited && (expected ?? 'accepted') === 'accepted') || undefined,
    arguments: planned.arguments,
    expected,
    upstream,
    withoutDefault,
    predicted: undefined,
    doubt: undetermined === undefined ? undefined : asDoubt(undetermined),
  };
  if (planned.isMadeUp && planned.arguments) invented.add(planned.arguments);
  try {
    if (!call.doubt) call.predicted = model?.predict(call.arguments, route);
  } catch (error) {
    if (!(error instanceof Undetermined)) throw error;
    call.doubt = error.doubt;
  }
  return call;
}

/** Adds a probe's calls, each under an id of its own. */
export function addCalls(calls: Map<string, Call>, probe: Probe, context: ProbeContext, model?: ActorModel): void {
  for (const planned of probe.calls(context)) {
    const call = predictCall(probe, planned, model);
    for (let n = 2, id = call.id; calls.has(call.id); n++) call.id = `${id}:${n}`;
    calls.set(call.id, call);
  }
}

export const isPredicted = ({ depths }: Probe): boolean => depths?.includes('schema') ?? true;

function listingTest(tool: Tool | undefined): (call: Call) => boolean {
  let validate: Validator | undefined;
  return (call) => {
    if (!tool || call.doubt) return false;
    try {
      validate ??= compileValidator(tool.inputSchema);
      return !validate(call.arguments ?? {});
    } catch {
      return false;
    }
  };
}

function planFor(
  target: Target,
  probes: readonly Probe[],
  config: Config,
  guesses: JsonObject,
  contract?: Contract,
): Examination {
  const settings = settingsFor(config, target.name);
  const terms = contract ?? contractOf(target, settings);
  const { model, tool, schemaProblems, fields, accepts } = terms;
  const probing = tool && planProbing(terms, tool, settings, config.hosts ?? [], guesses);
  const calls = new Map<string, Call>();
  if (probing) for (const probe of probes) if (isPredicted(probe)) addCalls(calls, probe, probing.context, model);

  const madeUpIn = ({ arguments: args = {}, field }: Call) =>
    fields.flatMap(({ name, listedName }) => {
      const sample = probing?.samples.get(name);
      const isMadeUp =
        (name === field && invented.has(args)) || (sample?.isMadeUp && args[listedName] === sample.value);
      return isMadeUp ? listedName : [];
    });
  const reason =
    target.kind === 'unreadable' ? (target.doubt ?? target.undetermined) : probing?.context.base.undetermined;
  return {
    target,
    config,
    settings,
    model,
    tool,
    schemaProblems,
    fields,
    calls,
    allows: listingTest(tool),
    madeUpIn,
    accepts,
    planning: probing && { probes, context: probing.context },
    doubt: reason === undefined ? undefined : asDoubt(reason),
  };
}

/** An examination with no calls, which still reports what was wrong with the target's files. */
export const unexamined = (target: Target, config: Config, doubt: Doubt): Examination => ({
  ...planFor(target, [], config, {}, uncallable([])),
  doubt,
});

/**
 * Lists a target, plans the calls that need no run and, for an Actor, predicts them. Never throws.
 * `guesses` are values by field that came from elsewhere, such as the ids in another tool's answer.
 */
export function plan(
  target: Target,
  probes: readonly Probe[],
  config: Config = {},
  guesses: JsonObject = {},
): Examination {
  try {
    return planFor(target, probes, config, guesses);
  } catch (error) {
    return unexamined(target, config, doubtFrom(error));
  }
}
