import { defineRule } from '../core/rule.js';
import { clip } from '../text/words.js';
import { distinctBy, observedCalls } from './observed/answers.js';

export const malformedResult = defineRule({
  severity: 'error',
  summary: 'The official client would reject the result, or its media are not of their declared type.',
  *find(examination) {
    const calls = observedCalls(examination).filter(({ observed }) => observed.malformed);
    for (const call of distinctBy(calls, ({ observed }) => observed.malformed?.replace(/\d+/g, '')))
      yield { call, data: { fault: call.observed.malformed ?? '' } };
  },
  word: ({ fault }) => ({
    message: `The result is malformed: ${clip(fault, 200)}.`,
    advice:
      'Return content blocks as MCP defines them: text as a string (`JSON.stringify` an object), and media as base64 with their true `mimeType`.',
  }),
});
