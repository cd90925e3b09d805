import type { ProbeCall, ProbeContext } from '../core/probe.js';
import type { Field } from '../core/report.js';
import type { TargetSettings } from '../core/settings.js';
import type { Doubt } from '../doubts/index.js';
import type { Tool } from '../json/schema.js';
import { type JsonObject, own, without } from '../json/values.js';
import type { Sample } from '../synthesis/sample.js';
import { Undetermined } from '../system/errors.js';
import type { Contract } from './contract.js';

export interface Planning {
  context: ProbeContext;
  /** By field, the samples made so far. */
  samples: ReadonlyMap<string, Sample | undefined>;
}

function refusalOf(contract: Contract, args: JsonObject): Doubt | undefined {
  try {
    const refusal = contract.refusal(args);
    return refusal === undefined ? undefined : { code: 'no-accepted-call', data: { refusal } };
  } catch (error) {
    if (error instanceof Undetermined) return error.doubt;
    throw error;
  }
}

/** Works out the minimal call and the accepted base call that probes vary. */
export function planProbing(
  contract: Contract,
  tool: Tool,
  settings: TargetSettings,
  hosts: readonly string[],
  guesses: JsonObject,
): Planning {
  const samples = new Map<string, Sample | undefined>();
  function sample(field: Field): unknown {
    if (!samples.has(field.name)) {
      const given = [
        { value: own(settings.samples, field.name), isMadeUp: false },
        { value: own(guesses, field.name), isMadeUp: true },
      ].find(({ value }) => value !== undefined && contract.accepts(field, value));
      samples.set(field.name, given ?? contract.synthesize(field));
    }
    return samples.get(field.name)?.value;
  }

  function callWith(fields: Field[]): ProbeCall {
    const unfilled = fields.filter((field) => sample(field) === undefined).map(({ name }) => name);
    const args = Object.fromEntries(fields.map((field) => [field.listedName, sample(field) ?? null]));
    if (unfilled.length === 0) return { arguments: args };
    return {
      arguments: args,
      undetermined: { code: 'no-sample', data: { fields: unfilled } },
    };
  }

  let minimal = callWith(contract.fields.filter(({ listedRequired }) => listedRequired));
  const needed = contract.fields.filter(contract.needs);
  let base = callWith(needed);
  const refusal = base.undetermined ?? refusalOf(contract, base.arguments ?? {});
  const whole =
    refusal === undefined ? undefined : contract.wholeCall?.((args) => refusalOf(contract, args) === undefined);
  if (whole) {
    base = { arguments: whole };
    minimal = base;
    for (const name of Object.keys(whole)) samples.set(name, { value: whole[name], isMadeUp: true });
  } else if (refusal !== undefined) {
    base.undetermined = refusal;
    if (!contract.model) minimal = base;
  }

  // If only one field lacks a sample, a call that brings its own value for that field is complete.
  const gaps = base.undetermined ? needed.filter((field) => sample(field) === undefined) : [];
  const onlyGap = gaps.length === 1 ? gaps[0]?.name : undefined;
  const baseArguments = base.arguments ?? {};
  const context: ProbeContext = {
    tool,
    fields: contract.listedFields,
    settings,
    hosts,
    actor: contract.model && { schema: contract.model.schema, fields: contract.fields },
    minimal: minimal.undetermined ? { undetermined: minimal.undetermined } : minimal,
    base,
    sample,
    made: () => [],
    vary: ({ name, listedName }, value, variant) => ({
      field: name,
      variant,
      arguments: value === undefined ? without(baseArguments, listedName) : { ...baseArguments, [listedName]: value },
      undetermined: name === onlyGap && value !== undefined ? undefined : base.undetermined,
    }),
  };
  return { context, samples };
}
