import { defineRule } from '../core/rule.js';
import { assessHosts, declaredName } from '../hosts/assess.js';

export const hostRejects = defineRule<{ title: string; refusal: string; advice: string }>({
  severity: 'error',
  summary: 'A chosen agent host drops or refuses the tool.',
  *find(examination) {
    for (const { host, view, rejections } of assessHosts(examination)) {
      for (const { refusal, message, path, field: listed } of rejections) {
        const field = declaredName(examination, listed);
        yield {
          severity: refusal.evidence === 'reports' ? 'warning' : undefined,
          host: view.host,
          field,
          data: { title: host.title, refusal: message, advice: refusal.advice },
          at: field === undefined ? path : ['properties', field, ...path.slice(2)],
        };
      }
    }
  },
  word: ({ title, refusal, advice }) => ({ message: `${title} ${refusal}.`, advice }),
});
