import { dirname, resolve } from 'node:path';
import { modelOf } from '../apify/model.js';
import { settingsFor } from '../config/settings.js';
import { describeFields } from '../engine/fields.js';
import { type JsonDocument, parseDocument, readDocument } from '../json/document.js';
import { exactDocument, rounded, stringifyExact } from '../json/exact.js';
import { conform, errorAt } from '../json/shape.js';
import { ownTokens } from '../secrets/find.js';
import { redactor } from '../secrets/redact.js';
import { secretsOfTarget } from '../secrets/report.js';
import { secretsInArguments } from '../secrets/schema.js';
import { unlessAborted } from '../system/abort.js';
import { Undetermined, UserError } from '../system/errors.js';
import { sourceOf } from './actor-source.js';
import { policyProblems, undecidedScopes } from './check-policy.js';
import type { Policy, ToolPolicy } from './policy.js';
import { policyFormat } from './policy-format.js';
import type { ActorRunner, RunFunction } from './run.js';
import { type GuardedTool, guardTool } from './tool.js';
import type { GuardOptions } from './types.js';

export interface PreparedTool extends GuardedTool {
  notices: string[];
}

/** How long a user's own run function may take to stop, once its signal has fired. */
const GRACE_MS = 1000;

const runnerFor = (run: RunFunction): ActorRunner => ({
  run: (request) => unlessAborted(run(request), request.signal, GRACE_MS),
});

async function prepareTool(
  document: JsonDocument,
  policy: ToolPolicy,
  at: number,
  options: GuardOptions,
): Promise<PreparedTool> {
  const failAtActor = (error: unknown): never => {
    if (!(error instanceof UserError || error instanceof Undetermined)) throw error;
    throw errorAt(document, ['tools', at, 'actor'], redactor(ownTokens())(`${policy.actor}: ${error.message}`));
  };
  const source = await sourceOf(policy, dirname(document.file), options).catch(failAtActor);
  const { target, priced } = source;
  const model = modelOf(target.actor);
  const fields = describeFields(model.schema ?? {}, {}, settingsFor(options.config ?? {}, target.name));
  const secrets = [...ownTokens(), ...secretsOfTarget(target), ...secretsInArguments(policy.pin ?? {}, fields)];
  const checked = { policy: rounded(policy), model, fields, priced, redact: redactor(secrets) };

  const problems = Array.from(
    policyProblems(checked),
    ([path, reason]) => errorAt(document, ['tools', at, ...path], checked.redact(reason)).message,
  );
  if (problems.length > 0) throw new UserError(problems.join('\n'));
  const runner = options.run ? runnerFor(options.run) : await source.openRunner().catch(failAtActor);
  const notices = [...(runner.bounds ? [`each run takes ${runner.bounds}.`] : []), ...undecidedScopes(checked)];
  return {
    ...guardTool({ policy, model, fields, run: runner.run, secrets: [...secrets, ...(runner.secrets ?? [])] }),
    notices: notices.map((notice) => `${policy.name}: ${notice}`),
  };
}

/** Reads a policy and checks each of its tools against its Actor. Throws a UserError with every problem. */
export async function prepareTools(given: Policy | string, options: GuardOptions): Promise<PreparedTool[]> {
  const document = exactDocument(
    typeof given === 'string'
      ? readDocument(resolve(given))
      : parseDocument(resolve('policy'), stringifyExact(given, 2)),
  );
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
