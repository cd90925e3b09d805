import type { Finding } from '../core/report.js';
import type { Config } from '../core/settings.js';
import type { JsonObject } from '../json/values.js';
import { callOnce } from '../live/call-once.js';
import type { ServerAddress } from '../live/connection/address.js';
import type { ServersFile } from '../live/servers.js';
import { outcomeInWords } from '../report/evidence.js';
import { colorsFor } from '../report/format.js';
import { safeJson } from '../text/escape.js';
import { paragraph } from '../text/layout.js';
import type { ExitCode } from './command.js';
import { interruption, print, terminalOptions } from './terminal.js';

interface LiveCall {
  tool: string;
  /** Absent for a call with no `arguments` key. */
  arguments?: JsonObject;
  config: Config;
  timeoutSecs?: number;
  format?: string;
}

function findingInWords({ severity, rule, message, advice }: Finding): string {
  const options = terminalOptions();
  const { red, yellow, green } = colorsFor(options);
  const paint = severity === 'error' ? red : yellow;
  return (
    paint(paragraph(`${severity} ${rule}: ${message}`, options.width)) +
    green(paragraph(`Fix: ${advice}`, options.width))
  );
}

/** `firstcall call` against a running server. */
export async function callLive(server: ServerAddress | ServersFile, call: LiveCall): Promise<ExitCode> {
  const { tool, arguments: args, format, ...options } = call;
  const answer = await callOnce(server, tool, args, { ...options, signal: interruption() });
  const { observed, result, findings } = answer;
  const shown = result ? `${safeJson(result, 2)}\n` : paragraph(observed.message ?? '', terminalOptions().width);
  await print(
    format === 'json'
      ? `${safeJson(answer, 2)}\n`
      : `${shown}\n${findings.map(findingInWords).join('')}Outcome: ${outcomeInWords(observed)}\n`,
  );
  if (findings.some(({ severity }) => severity === 'error')) return 1;
  if (observed.outcome === 'succeeded' || observed.outcome === 'empty') return 0;
  return ['refused', 'failed', 'crashed'].includes(observed.outcome) ? 1 : 2;
}
