import type { ActorModel } from '../apify/model.js';
import type { Field } from '../core/report.js';
import type { Tool } from '../json/schema.js';
import type { JsonObject } from '../json/values.js';
import { REDACTED } from '../secrets/redact.js';
import { causeOf } from '../system/errors.js';
import { plural } from '../text/words.js';
import { argumentReader } from './arguments.js';
import { GuardError } from './errors.js';
import { guardedTool } from './listing.js';
import { DEFAULTS, type ToolPolicy } from './policy.js';
import { type GuardReply, replyTo } from './reply.js';
import type { RunFunction, RunResult } from './run.js';
import { redactorMaker } from './secrets.js';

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

/** `{},` */
const SMALLEST_RECORD = 3;

export function guardTool(
  policy: ToolPolicy,
  model: ActorModel,
  fields: readonly Field[],
  run: RunFunction,
): GuardedTool {
  const { actor, pin = {}, budget = DEFAULTS.budget, timeoutSecs = DEFAULTS.timeoutSecs, maxUsd } = policy;
  const tool = guardedTool(policy, model);
  const readArguments = argumentReader(policy, tool, model);
  const redactorsFor = redactorMaker(pin, fields);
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
    const { inMessage, inRecord } = redactorsFor(args);
    try {
      const requested = readArguments(args);
      const input = { ...requested, ...pin };
      // A copy, so that no run can change what the next one is given.
      const ended = await runInTime(structuredClone(input), signal);
      const whole = JSON.stringify(replyTo(requested, model.platform.fill(input), ended, policy, inMessage));
      const reply: GuardReply = inRecord(JSON.parse(whole));
      if (JSON.stringify(reply) !== whole) reply.notes.push(`A secret was replaced by ${REDACTED}.`);
      const text = JSON.stringify(reply);
      if (text.length <= budget) return { content: [{ type: 'text', text }], structuredContent: reply };
      const size = `The reply, with ${plural(reply.records.length, 'record')}, would have ${text.length} characters, and the limit is ${budget}.`;
      throw new GuardError(
        'result',
        `${size} It is never cut. Narrow the request, such as to fewer subjects at a time.`,
        false,
        reply.runId,
      );
    } catch (error) {
      const { kind, retryable, message, runId } =
        error instanceof GuardError ? error : new GuardError('result', causeOf(error));
      const text = JSON.stringify({ error: { kind, retryable, message: inMessage(message), runId } });
      return { content: [{ type: 'text', text }], isError: true };
    }
  }
  return { tool, call };
}
