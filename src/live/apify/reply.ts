import type { Observation } from '../../core/observation.js';
import { jsonIn, valueAt } from '../../json/values.js';
import { INVALID_PARAMS, type Reply } from '../connection/channel.js';
import { NoAnswer } from '../connection/wire.js';
import { textOf } from '../results/content.js';

const BY_SERVER = /^Input validation failed/;
const BY_PLATFORM = /Input is not valid: (.*)/;
/** A tool that the server does not know gets the code of bad arguments too. */
const NO_SUCH_TOOL = /\bTool "[^"]*" was not found/i;

/** The validator's own words, without the advice and the schema that surround them. */
const validationWords = (text: string) => /Validation errors: (.*?)\.?$/m.exec(text)?.[1] ?? text;

/** What the Apify MCP server did with a call. A run that it started is `accepted`, and has yet to be followed. */
export function readApifyReply(ending: Reply | NoAnswer): Observation {
  if (ending instanceof NoAnswer) return { outcome: ending.outcome, message: ending.message };
  const { result, error } = ending;
  if (error) {
    const { code, message } = error;
    return code === INVALID_PARAMS && !NO_SUCH_TOOL.test(message)
      ? { outcome: 'refused', refusedBy: 'server', code, message: validationWords(message) }
      : { outcome: 'failed', code, message };
  }
  const text = textOf(result);
  const runId = valueAt(result.structuredContent ?? jsonIn(text.split('\n', 1)[0] ?? ''), ['runId']);
  if (typeof runId === 'string') return { outcome: 'accepted', runId };
  if (!result.isError) return { outcome: 'accepted', message: text };
  if (BY_SERVER.test(text)) return { outcome: 'refused', refusedBy: 'server', message: validationWords(text) };
  const refusal = BY_PLATFORM.exec(text)?.[1];
  return refusal === undefined
    ? { outcome: 'failed', message: text }
    : { outcome: 'refused', refusedBy: 'platform', message: refusal };
}
