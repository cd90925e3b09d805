import { prefillInput } from '../src/apify/prefill.js';
import type { Probe } from '../src/core/probe.js';

/** The form as it opens. Apify's daily test sends it straight to the platform, past the MCP server. */
export const prefill: Probe = {
  name: 'prefill',
  summary: 'The form’s example, as Apify sends it daily',
  priority: 3,
  round: 1,
  invited: true,
  *calls({ actor }) {
    if (!actor) return;
    const input = prefillInput(actor.schema);
    const unfilled = actor.fields
      .filter(
        ({ name, required, declared }) => required && declared.default === undefined && !Object.hasOwn(input, name),
      )
      .map(({ name }) => name);
    const undetermined =
      unfilled.length > 0 ? ({ code: 'needs-input', data: { fields: unfilled } } as const) : undefined;
    yield { route: 'platform', arguments: input, undetermined };
  },
};
