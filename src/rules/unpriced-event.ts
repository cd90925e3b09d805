import { defineRule } from '../core/rule.js';
import { distinctBy, observedCalls } from './observed/answers.js';

export const unpricedEvent = defineRule({
  severity: 'warning',
  summary: 'The code charges an event that has no price.',
  find: (examination) =>
    distinctBy(
      observedCalls(examination).flatMap((call) =>
        (call.observed.unpricedEvents ?? []).map((name) => ({ call, data: { name } })),
      ),
      ({ data }) => data.name,
    ),
  word: ({ name }) => ({
    message: `The code charges "${name}", which pay_per_event.json does not price.`,
    advice:
      'Spell the event as it is priced, or give it a price. The platform bills nothing for an event that it does not know.',
  }),
});
