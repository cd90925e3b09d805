import { defineRule } from '../core/rule.js';
import { plural, quote } from '../text/words.js';

export const protocolNoise = defineRule({
  severity: 'warning',
  summary: 'A stdio server prints something else on stdout.',
  *find({ server }) {
    if (server?.noise)
      yield { severity: server.noise.spoilsMessage ? ('error' as const) : undefined, data: server.noise };
  },
  word: ({ lines, first, spoilsMessage }) => ({
    message: spoilsMessage
      ? `The server printed ${quote(first, 100)} on stdout with no line end, so a client loses the message after it.`
      : `The server printed ${plural(lines, 'line')} on stdout, where only JSON-RPC belongs: ${quote(first, 100)}.`,
    advice: 'Log to stderr, with `console.error` or its like.',
  }),
});
