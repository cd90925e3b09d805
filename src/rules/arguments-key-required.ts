import { empty } from '../../probes/empty.js';
import { noArguments } from '../../probes/no-arguments.js';
import { endedWell, failed, findCall } from '../core/calls.js';
import { defineRule } from '../core/rule.js';
import { errorWords, saying } from './observed/failures.js';

export const argumentsKeyRequired = defineRule({
  severity: 'warning',
  summary: '`{}` works, and a call with no `arguments` is refused.',
  *find(examination) {
    const { server } = examination;
    // Apify's server does this for every Actor, and no author can change it.
    if (!server || server.isApify) return;
    const [usual, call] = [findCall(examination, empty)?.observed, findCall(examination, noArguments)];
    if (usual && endedWell(usual) && failed(call))
      yield { call, data: { outcome: call.observed.outcome, words: errorWords(call.observed) } };
  },
  word: ({ outcome, words }) => ({
    message: `{} works, and a call with no "arguments" key ${outcome === 'refused' ? 'is refused' : 'fails'}${saying(words)}.`,
    advice: 'Read absent arguments as {}. MCP lets a client leave the key out.',
  }),
});
