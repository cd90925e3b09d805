import type { Observation } from '../core/observation.js';
import type { Finding } from '../core/report.js';
import { doubtInWords } from '../doubts/index.js';
import { conclude } from '../engine/conclude.js';
import { execute } from '../engine/execute.js';
import { predictCall } from '../engine/plan.js';
import type { JsonObject } from '../json/values.js';
import { reportRedactor, secretsOf } from '../secrets/report.js';
import { Undetermined, UserError } from '../system/errors.js';
import { isHostedByApify, type ListedServer, listServer, RUNS_COST_MONEY } from './any-server.js';
import { assertListed } from './calls/consent.js';
import { addressSecrets, type ServerAddress } from './connection/address.js';
import type { LiveOptions } from './replay.js';
import { type ServersFile, serversOf, withoutSecrets, withoutServer } from './servers.js';

export interface Answer {
  observed: Observation;
  /** The whole result, without its secrets. */
  result?: JsonObject;
  findings: Finding[];
}

async function send(
  listed: ListedServer,
  name: string,
  args: JsonObject | undefined,
  known: string[],
): Promise<Answer> {
  const { examinations, caller } = listed;
  assertListed(
    [name],
    examinations.map(({ target }) => target.name),
  );
  const examination = examinations.find(({ target }) => target.name === name);
  const { tool } = examination ?? {};
  if (!examination || !tool) throw new UserError(`"${name}" cannot be called. \`firstcall live\` says what is listed.`);
  await caller.prepare();
  const call = predictCall({ name: 'call' }, { arguments: caller.captures.fill(args) }, undefined);
  const { observed, result } = await caller.call(tool, call.arguments);
  const planned = { ...examination, calls: new Map([[call.id, call]]) };
  const executed = await execute(planned, { depth: 'live', calls: [call], send: async () => observed });
  const secrets = secretsOf(executed, [...known, ...caller.captures.secrets]);
  const report = conclude(executed, secrets);
  return {
    observed: report.calls[0]?.observed as Observation,
    result: reportRedactor(secrets)(result),
    findings: report.findings.filter((finding) => finding.call === call.id),
  };
}

/** Sends one call to a running server, after the config's set-up calls. Naming the tool is the consent to call it. */
export async function callOnce(
  given: ServerAddress | ServersFile,
  tool: string,
  args: JsonObject | undefined,
  options: LiveOptions,
): Promise<Answer> {
  const all = await serversOf(given);
  const [server, another] = all.length > 1 ? all.filter((one) => withoutServer(tool, one) !== tool) : all;
  if (!server || another) throw new UserError('Name the server with --server, or the tool as server/tool.');
  if ('error' in server) throw server.error;
  const { address } = server;
  if (isHostedByApify(address)) throw new UserError(RUNS_COST_MONEY);
  let listed: ListedServer | undefined;
  try {
    listed = await listServer({ ...server, isOneOfMany: false }, options);
    const isListed = listed.examinations.some(({ target }) => target.name === tool);
    return await send(listed, isListed ? tool : withoutServer(tool, server), args, addressSecrets(address));
  } catch (error) {
    const cause =
      error instanceof Undetermined ? new UserError(`Could not tell: ${doubtInWords(error.doubt)}.`) : error;
    throw withoutSecrets(cause, address);
  } finally {
    await listed?.caller.close();
  }
}
