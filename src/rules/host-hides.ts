import { defineRule } from '../core/rule.js';
import { assessHosts, declaredName, unseenAnswer } from '../hosts/assess.js';
import { fieldOf } from '../hosts/nodes.js';

export const hostHides = defineRule<{ title: string; loss: string; advice: string }>({
  severity: 'warning',
  summary: 'A chosen agent host removes something that the agent needs.',
  *find(examination) {
    for (const { host, view, concerns } of assessHosts(examination)) {
      for (const { message, advice, field, node, isMinor } of concerns) {
        const severity = isMinor ? 'note' : undefined;
        const place = node && declaredName(examination, fieldOf(node));
        const at = place === undefined ? undefined : ['properties', place];
        yield { severity, host: view.host, field, data: { title: host.title, loss: message, advice }, at };
      }
      const call = view.tool && unseenAnswer(examination, host);
      if (!call) continue;
      yield {
        host: view.host,
        data: {
          title: host.title,
          loss: 'shows its model only the structured part of a result, and the answer is only in the text.',
          advice: 'Put the whole answer in "structuredContent", or send none.',
        },
        call,
      };
    }
  },
  word: ({ title, loss, advice }) => ({ message: `${title} ${loss}`, advice }),
});
