import { upstreamDown } from '../../probes/upstream-down.js';
import { isFrom } from '../core/calls.js';
import { defineRule } from '../core/rule.js';
import type { Charge } from '../core/run.js';
import { listOf, spaced } from '../text/words.js';
import { answerOf, isDryRun, observedCalls } from './observed/answers.js';

const isStartFee = ({ event }: Charge) => /\b(start|started|startup|init|initiali[sz]\w+)\b/.test(spaced(event));

export const chargedForNothing = defineRule({
  severity: 'error',
  summary: 'A run charges more than its start fee, and gives no real row.',
  *find(examination) {
    const reported = new Set<string>();
    for (const call of observedCalls(examination)) {
      const { charges = [], rowCount, outcome, isUpstreamMadeUp } = call.observed;
      const billed = charges.filter(
        (charge) => charge.count > 0 && charge.priceUsd !== 0 && !isStartFee(charge) && !reported.has(charge.event),
      );
      if (billed.length === 0 || rowCount === undefined || outcome === 'still-running' || outcome === 'requested')
        continue;
      // A lone odd row may be a result, but not while the upstream is failing.
      const notices = isFrom(call, upstreamDown) ? ['reason', 'unclear'] : ['reason'];
      if (rowCount > 0 && !notices.includes(answerOf(examination, call))) continue;
      for (const { event } of billed) reported.add(event);
      const severity = isUpstreamMadeUp || isDryRun(examination) ? 'warning' : undefined;
      yield { severity, field: call.field, call, data: { rowCount, billed } };
    }
  },
  word: ({ rowCount, billed }) => ({
    message: `A run that gives ${rowCount > 0 ? 'only a notice' : 'no rows'} charges ${listOf(billed.map(({ event, count }) => `${count} × "${event}"`))}.`,
    advice: 'Charge for a result once it is saved. Put explanations in the status message, since a row may be billed.',
  }),
});
