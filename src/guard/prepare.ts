import { dirname, resolve } from 'node:path';
import { modelOf } from '../apify/model.js';
import { settingsFor } from '../config/settings.js';
import { describeFields } from '../engine/fields.js';
import { type JsonDocument, parseDocument, readDocument } from '../json/document.js';
import { conform, errorAt } from '../json/shape.js';
import { unlessAborted } from '../system/abort.js';
import { Undetermined, UserError } from '../system/errors.js';
import { sourceOf } from './actors.js';
import { misfitsOf } from './fit.js';
import type { GuardOptions } from './index.js';
import type { Policy, ToolPolicy } from './policy.js';
import { policyFormat } from './policy-format.js';
import type { RunFunction } from './run.js';
import { type GuardedTool, guardTool } from './tool.js';

/** For a user's own run function to stop, and to say so. */
const GRACE_MS = 1000;

async function prepareTool(document: JsonDocument, policy: ToolPolicy, at: number, options: GuardOptions) {
  const aboutActor = (error: unknown): never => {
    if (!(error instanceof UserError || error instanceof Undetermined)) throw error;
    throw errorAt(document, ['tools', at, 'actor'], `${policy.actor}: ${error.message}`);
  };
  const source = await sourceOf(policy, dirname(document.file), options).catch(aboutActor);
  const model = modelOf(source.actor);
  const fields = describeFields(model.schema ?? {}, {}, settingsFor(options.config ?? {}, source.actor.name));
  const misfits = Array.from(misfitsOf(policy, model, fields), ([path, reason]) =>
    errorAt(document, ['tools', at, ...path], reason),
  );
  if (misfits.length > 0) throw new UserError(misfits.map(({ message }) => message).join('\n'));
  const { run } = options;
  const replaced: RunFunction | undefined = run && ((request) => unlessAborted(run(request), request.signal, GRACE_MS));
  return guardTool(policy, model, fields, replaced ?? (await source.prepareRun().catch(aboutActor)));
}

/** Reads a policy and checks each of its tools against its Actor. Throws a UserError with every misfit. */
export async function prepareTools(given: Policy | string, options: GuardOptions): Promise<GuardedTool[]> {
  const document =
    typeof given === 'string'
      ? readDocument(resolve(given))
      : parseDocument(resolve('policy'), JSON.stringify(given ?? null, null, 2));
  const { tools } = conform(document, policyFormat);
  const twice = tools.findIndex(({ name }, at) => tools.findIndex((other) => other.name === name) < at);
  if (twice >= 0) throw errorAt(document, ['tools', twice, 'name'], 'an earlier tool has this name');

  const results = await Promise.allSettled(tools.map((policy, at) => prepareTool(document, policy, at, options)));
  const failures = results.flatMap((result) => (result.status === 'rejected' ? [result.reason as Error] : []));
  if (failures.length > 0)
    throw (
      failures.find((error) => !(error instanceof UserError)) ??
      new UserError(failures.map(({ message }) => message).join('\n'))
    );
  return results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
}
