import type { Actor } from '../apify/actor.js';
import type { ActorModel } from '../apify/model.js';
import { settingsFor } from '../config/settings.js';
import { callId } from '../core/calls.js';
import type { Probe, ProbeCall } from '../core/probe.js';
import type { Call } from '../core/report.js';
import type { Examination } from '../core/rule.js';
import type { Config, TargetSettings } from '../core/settings.js';
import type { Target } from '../core/target.js';
import { asDoubt } from '../doubts/index.js';
import type { Tool } from '../json/schema.js';
import { compileValidator, type Validator } from '../json/validator.js';
import { isObject, valueAt } from '../json/values.js';
import { Undetermined } from '../system/errors.js';
import { LIMITS } from '../system/limits.js';
import { actorContract } from './actor-contract.js';
import { type Contract, uncallable } from './contract.js';
import { planProbing } from './probe-context.js';
import { toolContract } from './tool-contract.js';

export const asTarget = (given: Target | Actor): Target =>
  'kind' in given ? given : { kind: 'actor', name: given.name, actor: given, problems: [] };

function tooManyFields(target: Target): string | undefined {
  if (target.kind === 'unreadable') return undefined;
  const fields = valueAt(target.kind === 'actor' ? target.actor.schema : target.tool.inputSchema, ['properties']);
  const count = isObject(fields) ? Object.keys(fields).length : 0;
  return count > LIMITS.fields ? `it has ${count} fields, and the limit is ${LIMITS.fields}` : undefined;
}

function contractOf(target: Target, settings: TargetSettings): Contract {
  if (target.kind === 'actor') return actorContract(target.actor, settings);
  return target.kind === 'tool' ? toolContract(target.tool, settings) : uncallable([]);
}

export function predictCall(probe: string, planned: ProbeCall, model: ActorModel | undefined): Call {
  const { field, route = 'tool', expected, undetermined } = planned;
  const id = callId(probe, field, planned.variant);
  const call: Call = {
    id,
    probe,
    route,
    field,
    variant: planned.variant,
    doubt: undetermined === undefined ? undefined : asDoubt(undetermined),
    arguments: planned.arguments,
    expected,
    predicted: undefined,
    undetermined,
  };
  try {
    if (undetermined === undefined) call.predicted = model?.predict(call.arguments, route);
  } catch (error) {
    if (!(error instanceof Undetermined)) throw error;
    call.undetermined = error.message;
    call.doubt = error.doubt;
  }
  return call;
}

function listingTest(tool: Tool | undefined): (call: Call) => boolean {
  let validate: Validator | undefined;
  return (call) => {
    if (!tool || call.undetermined) return false;
    try {
      validate ??= compileValidator(tool.inputSchema);
      return !validate(call.arguments ?? {});
    } catch {
      return false;
    }
  };
}

/** Lists a target, plans its probes' calls and, for an Actor, predicts them. */
export function examine(target: Target, probes: readonly Probe[], config: Config = {}): Examination {
  const settings = settingsFor(config, target.name);
  const refused = target.kind === 'unreadable' ? target.undetermined : tooManyFields(target);
  const contract = refused ? uncallable([]) : contractOf(target, settings);
  const { model, tool, schemaProblems, fields, accepts } = contract;
  const planning = tool && planProbing(contract, tool, settings, config.hosts ?? []);

  const calls = new Map<string, Call>();
  for (const probe of probes) {
    for (const planned of planning ? probe.calls(planning.context) : []) {
      const call = predictCall(probe.name, planned, model);
      for (let n = 2, id = call.id; calls.has(call.id); n++) call.id = `${id}:${n}`;
      calls.set(call.id, call);
    }
  }

  const isMadeUp = ({ arguments: args = {} }: Call) =>
    fields.some(({ name, listedName }) => {
      const sample = planning?.samples.get(name);
      return sample?.isMadeUp && args[listedName] === sample.value;
    });
  const undetermined = refused ?? planning?.context.base.undetermined;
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
    isMadeUp,
    accepts,
    undetermined,
  };
}
