import type { ActorModel } from '../apify/model.js';
import type { Field } from '../core/report.js';
import { stringifyExact, withDigitStrings } from '../json/exact.js';
import type { Tool } from '../json/schema.js';
import { isObject, type JsonObject, own } from '../json/values.js';
import { secretsInValue } from '../secrets/find.js';
import { fieldNaming } from '../secrets/names.js';
import { REDACTED, redactor } from '../secrets/redact.js';
import { reportRedactor } from '../secrets/report.js';
import { causeOf } from '../system/errors.js';
import { plural } from '../text/words.js';
import { argumentReader } from './arguments.js';
import { GuardError } from './errors.js';
import { guardedTool } from './listing.js';
import { DEFAULTS, type ToolPolicy } from './policy.js';
import { type GuardReply, replyTo } from './reply.js';
import type { RunFunction, RunResult } from './run.js';

/** An MCP tool result. An error has no structured part, since clients would hold it to the output schema. */
export interface GuardResult extends JsonObject {
  content: [{ type: 'text'; text: string }];
  structuredContent?: GuardReply;
  isError?: true;
}

export interface GuardedTool {
  tool: Tool;
  /** Never throws. */
  call(args: unknown, signal?: AbortSignal): Promise<GuardResult>;
}

interface ToolParts {
  policy: ToolPolicy;
  model: ActorModel;
  fields: readonly Field[];
  run: RunFunction;
  /** Those of the policy, the Actor and the environment. A call may bring more. */
  secrets: readonly string[];
}

/** The length of `{},`. */
const SMALLEST_RECORD = 3;

export function guardTool({ policy, model, fields, run, secrets }: ToolParts): GuardedTool {
  const { actor, pin = {}, budget = DEFAULTS.budget, timeoutSecs = DEFAULTS.timeoutSecs, maxUsd } = policy;
  const tool = guardedTool(policy, model);
  const readArguments = argumentReader(policy, tool, model);
  // What an agent sends under a name such as "token" is as likely to be its subject as a credential.
  const secretFields = fields.filter(({ name, declared }) => fieldNaming(name, declared) === 'certain');
  const maxRecords = Math.ceil(budget / SMALLEST_RECORD);

  async function runInTime(input: JsonObject, cancelled?: AbortSignal): Promise<RunResult> {
    const stop = new AbortController();
    const timer = setTimeout(() => stop.abort(), timeoutSecs * 1000);
    const cancel = () => stop.abort();
    cancelled?.addEventListener('abort', cancel);
    const stopped = (detail: string, runId?: string) => {
      const cause = cancelled?.aborted
        ? 'The call was cancelled.'
        : `The run did not end within ${timeoutSecs} s. A narrower request may.`;
      return new GuardError('run', `${cause} ${detail}`.trim(), false, runId);
    };
    try {
      if (cancelled?.aborted) throw new Error('No run was started.');
      const result = await run({ actor, input, signal: stop.signal, timeoutSecs, maxUsd, maxRecords });
      if (stop.signal.aborted && result.status !== 'SUCCEEDED') throw new GuardError('run', '', false, result.runId);
      return result;
    } catch (error) {
      const known = error instanceof GuardError ? error : undefined;
      if (stop.signal.aborted || cancelled?.aborted) throw stopped(causeOf(error), known?.runId);
      throw known ?? new GuardError('transport', `The run could not be made: ${causeOf(error)}`);
    } finally {
      clearTimeout(timer);
      cancelled?.removeEventListener('abort', cancel);
    }
  }

  async function call(args: unknown, signal?: AbortSignal): Promise<GuardResult> {
    const sent = isObject(args) ? secretFields.map(({ name }) => secretsInValue(own(args, name), 'certain')) : [];
    const redact = redactor([secrets, sent]);
    try {
      const requested = readArguments(args);
      const input = { ...requested, ...pin };
      // A copy, so that no run can change what the next one is given.
      const ended = await runInTime(structuredClone(input), signal);
      const whole = replyTo(requested, model.platform.fill(input), ended, policy, redact);
      const reply = redactor([secrets, sent], { onlyCertain: true })(whole);
      if (reply !== whole) reply.notes.push(`A secret was replaced by ${REDACTED}.`);
      const text = stringifyExact(reply);
      // Most clients would round a large integer as they parse the structured part.
      if (text.length <= budget)
        return { content: [{ type: 'text', text }], structuredContent: withDigitStrings(reply) };
      const size = `The reply, with ${plural(reply.records.length, 'record')}, would have ${text.length} characters, and the limit is ${budget}.`;
      throw new GuardError(
        'result',
        `${size} It is never cut. Narrow the request, such as to fewer subjects at a time.`,
        false,
        reply.runId,
      );
    } catch (error) {
      const { kind, retryable, message, runId, approvalUrl } =
        error instanceof GuardError ? error : new GuardError('result', causeOf(error));
      const text = JSON.stringify({ error: { kind, retryable, message: redact(message), runId, approvalUrl } });
      return { content: [{ type: 'text', text }], isError: true };
    }
  }
  return { tool: reportRedactor(secrets)(tool), call };
}
