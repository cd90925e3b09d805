import { defineRule } from '../core/rule.js';
import { quote } from '../text/words.js';
import { observedCalls } from './observed/answers.js';

/** Claude Code stops showing a result here. */
const MOST_TOKENS = 25_000;

export const oversizedResult = defineRule({
  severity: 'warning',
  summary: "A result is too large for an agent's context.",
  *find(examination) {
    const call = observedCalls(examination).find(
      ({ invited, observed }) => invited && (observed.tokens ?? 0) > MOST_TOKENS,
    );
    if (call)
      yield {
        call,
        data: { arguments: call.arguments, tokens: call.observed.tokens, isActor: Boolean(examination.model) },
      };
  },
  word: ({ arguments: args, tokens, isActor }) => ({
    message: `${quote(args)} gives about ${tokens} tokens${isActor ? ' in its first rows' : ''}, and Claude Code shows ${MOST_TOKENS}.`,
    advice: isActor
      ? 'Keep rows small: put whole pages and files in the key-value store, and link to them.'
      : 'Return a page at a time, with a low default limit.',
  }),
});
