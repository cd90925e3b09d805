import type { Rule } from '../core/rule.js';

export const toolNotListed: Rule = {
  severity: 'error',
  summary: 'The server would drop the tool.',
  *find({ model }) {
    if (!model?.unlisted) return;
    const [field] = model.gate.broken.keys();
    const advice =
      field === undefined
        ? 'Shorten the defaults, prefills and sub-schemas. A prefill is listed three times over.'
        : 'Make the field valid JSON Schema.';
    yield { field, message: `No agent will see this tool: ${model.unlisted}.`, advice };
  },
};
