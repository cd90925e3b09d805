import type { Observation } from '../core/observation.js';
import type { Tool } from '../json/schema.js';
import { compileValidator, SchemaFault, type Validator } from '../json/validator.js';
import { isObject, type JsonObject } from '../json/values.js';
import { propertiesOf } from '../json/walk.js';
import { blameIn, blamesSurroundings } from '../rules/observed/refusal-words.js';
import { isCrash } from '../rules/observed/words.js';
import { Undetermined } from '../system/errors.js';
import { INVALID_PARAMS, type Reply } from './connection/channel.js';
import { NoAnswer } from './connection/wire.js';
import { textOf } from './results/content.js';
import { failureIn } from './results/disguised.js';
import { garbledPart } from './results/garbled.js';
import { malformationOf, ownFaultInWords } from './results/malformed.js';
import { isAnswerOnlyInText, isEmptyResult, rowCountOf, tokensOf } from './results/size.js';

/** These errors ask for a visit to a URL, or for a capability that the client lacks. */
const ASKING_CODES = [-32042, -32021];
/** An error says what went wrong at its start. What follows may be a log, or the data that it was given. */
const TELLING_LENGTH = 2000;
/** The SDKs' servers check their own results, and report a miss with the code for bad arguments. */
const OWN_OUTPUT_FAULT = /Output validation error:?\s*(.*)/s;
const OWN_RESULT_FAULT = /Invalid tools\/call result:?\s*(.*)/s;
/** A validator's report quotes values and says "received undefined", and neither makes it a crash. */
const BY_VALIDATOR = /validation error|invalid arguments/i;
const UNKNOWN_TOOL = /\b(unknown tool|tool \S+ (not found|disabled))\b/i;

const validators = new WeakMap<object, Validator>();

function outputFaultOf({ outputSchema }: Tool, { structuredContent, isError }: JsonObject): string | undefined {
  if (!isObject(outputSchema)) return undefined;
  // An error need have no structured part, but clients of SDK 1.x check one that it has.
  if (structuredContent === undefined) return isError ? undefined : 'the result has no structuredContent';
  try {
    if (!validators.has(outputSchema)) validators.set(outputSchema, compileValidator(outputSchema));
    const fault = validators.get(outputSchema)?.(structuredContent);
    return fault && isError ? `in an error result, ${fault}` : fault;
  } catch (error) {
    // A broken schema has a finding of its own.
    if (error instanceof SchemaFault || error instanceof Undetermined) return undefined;
    throw error;
  }
}

function failureOf(message: string, code: number | undefined, tool: Tool): Observation {
  const [outputFault, rejected] = [OWN_OUTPUT_FAULT, OWN_RESULT_FAULT].map((words) => words.exec(message)?.[1]);
  const malformed = rejected && `the server's own SDK turned it down: ${ownFaultInWords(rejected)}`;
  if (outputFault || malformed || UNKNOWN_TOOL.test(message))
    return { outcome: 'failed', code, message, outputFault, malformed };
  if (ASKING_CODES.includes(code ?? 0)) return { outcome: 'needs-input', code, message };
  const [words, names] = [message.slice(0, TELLING_LENGTH), Object.keys(propertiesOf(tool.inputSchema))];
  if (isCrash(words) && !BY_VALIDATOR.test(words)) return { outcome: 'crashed', code, message };
  const hasRefusalCode = code === INVALID_PARAMS || message.includes(String(INVALID_PARAMS));
  const isRefusal = hasRefusalCode ? !blamesSurroundings(words, names) : blameIn(words, names) !== undefined;
  return { outcome: isRefusal ? 'refused' : 'failed', code, message };
}

function readResult(result: JsonObject, tool: Tool, args: JsonObject | undefined, isStateless: boolean): Observation {
  const { resultType = 'complete', isError, structuredContent } = result;
  if (resultType === 'input_required') return { outcome: 'needs-input' };
  if (resultType === 'task' || (isObject(result.task) && !('content' in result))) return { outcome: 'still-running' };
  if (resultType !== 'complete') {
    const message = `the result has the unknown type ${JSON.stringify(resultType)}`;
    return { outcome: 'transport-failed', message, malformed: message };
  }

  const message = textOf(result) || (structuredContent === undefined ? '' : JSON.stringify(structuredContent));
  const [malformed, outputFault] = [malformationOf(result, isStateless), outputFaultOf(tool, result)];
  if (isError) {
    const failure = failureOf(message, undefined, tool);
    return { ...failure, malformed: malformed ?? failure.malformed, outputFault: outputFault ?? failure.outputFault };
  }
  const hiddenFailure = failureIn(result, tool, args);
  return {
    outcome: isEmptyResult(result) && !malformed ? 'empty' : 'succeeded',
    message: message || undefined,
    tokens: tokensOf(result),
    rowCount: rowCountOf(result),
    malformed,
    hiddenFailure,
    outputFault,
    garbled: hiddenFailure ? undefined : garbledPart(result, tool, args),
    answerOnlyInText: isAnswerOnlyInText(result) || undefined,
  };
}

/** The answer to a call, or the lack of one, as the rules read it. Its texts are whole and unredacted. */
export function observeReply(
  ending: Reply | NoAnswer,
  tool: Tool,
  args?: JsonObject,
  isStateless = false,
): Observation {
  if (ending instanceof NoAnswer) {
    const { outcome, message, circumstances } = ending;
    const { hasExited, isMalformed, httpStatus } = circumstances;
    return {
      outcome: hasExited ? 'crashed' : outcome,
      message,
      httpStatus,
      malformed: isMalformed ? message : undefined,
    };
  }
  const { result, error, question } = ending;
  if (question !== undefined) return { outcome: 'needs-input', message: question };
  return error ? failureOf(error.message, error.code, tool) : readResult(result, tool, args, isStateless);
}

/** Gives the lack of an answer as a value, so that it is observed like any other ending. */
export const orNoAnswer = (request: Promise<Reply>): Promise<Reply | NoAnswer> =>
  request.catch((error) => {
    if (error instanceof NoAnswer) return error;
    throw error;
  });
