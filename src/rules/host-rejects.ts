import type { Rule } from '../contracts/rule.js';
import { assessHosts, declaredName } from '../hosts/assess.js';

export const hostRejects: Rule = {
  severity: 'error',
  summary: 'A chosen agent host drops or refuses the tool.',
  *find(examination) {
    for (const { host, view, rejections } of assessHosts(examination)) {
      for (const { refusal, why, path, field: listed } of rejections) {
        const isReported = refusal.evidence === 'reports';
        const field = declaredName(examination, listed);
        yield {
          severity: isReported ? 'warning' : undefined,
          host: view.host,
          field,
          message: `${host.title} ${refusal.effect}${isReported ? ', by the reports of its users' : ''}: ${why}.`,
          advice: refusal.advice,
          at: field === undefined ? path : ['properties', field, ...path.slice(2)],
        };
      }
    }
  },
};
