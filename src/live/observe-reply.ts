import type { Observation } from '../core/observation.js';
import type { Tool } from '../json/schema.js';
import { compileValidator, SchemaFault } from '../json/validator.js';
import { isObject, type JsonObject } from '../json/values.js';
import { blameIn, blamesSurroundings } from '../rules/observed/refusal-words.js';
import { isCrash } from '../rules/observed/words.js';
import { redactor } from '../secrets/redact.js';
import { Undetermined } from '../system/errors.js';
import { clip } from '../text/words.js';
import { failureIn, isAnswerOnlyInText, isEmptyResult, textOf } from './answer-text.js';
import { INVALID_PARAMS, type Reply } from './connection/channel.js';
import { NoAnswer } from './connection/wire.js';

/** A visit to a URL, and a capability that the client lacks. */
const ASKING_CODES = [-32042, -32021];
const LONGEST_MESSAGE = 500;
/** The SDKs' servers check their own output, and report a miss as if the caller were at fault. */
const OWN_OUTPUT_FAULT = /Output validation error:?\s*(.*)/s;
const UNKNOWN_TOOL = /\b(unknown tool|tool \S+ (not found|disabled))\b/i;

function outputFaultOf({ outputSchema }: Tool, { structuredContent }: JsonObject): string | undefined {
  if (!isObject(outputSchema)) return undefined;
  if (structuredContent === undefined) return 'the result has no structuredContent';
  try {
    return compileValidator(outputSchema)(structuredContent);
  } catch (error) {
    // A broken schema has a finding of its own.
    if (error instanceof SchemaFault || error instanceof Undetermined) return undefined;
    throw error;
  }
}

function failureOf(message: string, code: number | undefined, tool: Tool): Observation {
  const outputFault = OWN_OUTPUT_FAULT.exec(message)?.[1];
  if (outputFault !== undefined || UNKNOWN_TOOL.test(message)) return { outcome: 'failed', code, message, outputFault };
  if (ASKING_CODES.includes(code ?? 0)) return { outcome: 'needs-input', code, message };
  const [words, names] = [message.slice(0, LONGEST_MESSAGE * 4), Object.keys(tool.inputSchema.properties ?? {})];
  const hasRefusalCode = code === INVALID_PARAMS || message.includes(String(INVALID_PARAMS));
  const isRefusal = hasRefusalCode ? !blamesSurroundings(words, names) : blameIn(words, names) !== undefined;
  return { outcome: isRefusal ? 'refused' : 'failed', code, message };
}

function readReply({ result, error, question }: Reply, tool: Tool, args?: JsonObject): Observation {
  if (question !== undefined) return { outcome: 'needs-input', message: question };
  if (error) return failureOf(error.message, error.code, tool);
  const { resultType = 'complete', isError, structuredContent } = result;
  if (resultType === 'input_required') return { outcome: 'needs-input' };
  if (resultType === 'task' || (isObject(result.task) && !('content' in result))) return { outcome: 'still-running' };
  if (resultType !== 'complete')
    return { outcome: 'transport-failed', message: `the result has the unknown type ${JSON.stringify(resultType)}` };

  const message = textOf(result) || (structuredContent === undefined ? '' : JSON.stringify(structuredContent));
  if (isError) return failureOf(message, undefined, tool);
  return {
    outcome: isEmptyResult(result) ? 'empty' : 'succeeded',
    message: message || undefined,
    hiddenFailure: failureIn(result, args),
    outputFault: outputFaultOf(tool, result),
    answerOnlyInText: isAnswerOnlyInText(result) || undefined,
  };
}

/** Secrets are hidden before any text is cut, so that no part of one is left. */
export function fitForReport(observed: Observation, secrets: readonly unknown[]): Observation {
  const shown = (text: string | undefined) => text && clip(redactor(secrets)(text), LONGEST_MESSAGE);
  const { message, hiddenFailure, outputFault } = observed;
  return { ...observed, message: shown(message), hiddenFailure: shown(hiddenFailure), outputFault: shown(outputFault) };
}

/** The answer to a call, or the lack of one, as the rules read it. */
export function observeReply(ending: Reply | NoAnswer, tool: Tool, args?: JsonObject): Observation {
  if (!(ending instanceof NoAnswer)) return readReply(ending, tool, args);
  // A server that dies of a value that is not there has failed in the tool's own code.
  return { outcome: isCrash(ending.message) ? 'failed' : ending.outcome, message: ending.message };
}

/** Lets a request's lack of an answer stand beside the answers. */
export const orNoAnswer = (request: Promise<Reply>): Promise<Reply | NoAnswer> =>
  request.catch((error) => {
    if (error instanceof NoAnswer) return error;
    throw error;
  });
