import type { Call } from '../contracts/report.js';
import { clip, plural, quote } from '../text/words.js';

/** What was sent and what came of it, a short line for each fact. */
export function evidenceLines({ id, arguments: args, observed }: Call): string[] {
  if (!observed) return [];
  const { outcome, exitCode, runId, statusMessage, message, rowCount, rows, charges, log } = observed;
  const facts = [
    outcome,
    exitCode !== undefined && `exit code ${exitCode}`,
    rowCount !== undefined && plural(rowCount, 'row'),
    runId && `run ${runId}`,
  ];
  return [
    `call ${id}: ${args ? quote(args, 200) : 'no arguments'}`,
    `outcome: ${facts.filter(Boolean).join(', ')}`,
    statusMessage && `status: ${clip(statusMessage, 200)}`,
    message && message !== statusMessage && `said: ${clip(message, 200)}`,
    rows?.length && `first row: ${quote(rows[0], 200)}`,
    charges?.length && `charged: ${charges.map(({ event, count }) => `${count} × ${event}`).join(', ')}`,
    log && `log ends: ${clip(log.trimEnd().split('\n').at(-1) ?? '', 200)}`,
  ].filter((line): line is string => typeof line === 'string' && line !== '');
}
