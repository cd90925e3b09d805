import type { Rule } from '../core/rule.js';
import { clip } from '../text/words.js';
import { endedWell } from './observed/answers.js';

export const argumentsKeyRequired: Rule = {
  severity: 'warning',
  summary: '`{}` works, and a call with no `arguments` is refused.',
  *find({ calls, server }) {
    const [empty, call] = [server && calls.get('empty')?.observed, calls.get('no-arguments')];
    if (!empty || !(endedWell(empty) || empty.outcome === 'accepted') || !call?.observed) return;
    const { outcome, message } = call.observed;
    if (outcome !== 'refused' && outcome !== 'failed') return;
    const words = message && !server?.isApify ? `: ${clip(message, 200).replace(/\.$/, '')}` : '';
    yield {
      severity: server?.isApify ? 'note' : undefined,
      message: `{} works, and a call with no "arguments" key ${outcome === 'refused' ? 'is refused' : 'fails'}${words}.`,
      advice: server?.isApify
        ? "Nothing to do: Apify's server does this for every Actor."
        : 'Read absent arguments as {}. MCP lets a client leave the key out.',
      call,
    };
  },
};
