import type { Config } from '../core/settings.js';
import type { ServerAddress } from '../live/connection/address.js';
import { planInWords, resultsInWords } from '../live/describe.js';
import { concludeReplay, type LiveServer, planReplay, type Sent, sendPlan } from '../live/index.js';
import { DEFAULTS } from '../live/replay.js';
import { UserError } from '../system/errors.js';
import { variablesFrom } from '../system/variables.js';
import { choiceOption, defineCommand, positiveOption, repeatedOption, textOption } from './command.js';
import { configFrom, targetsFrom, withHostOptions, withTargets } from './inputs.js';
import { prepareOutput, withReportOptions } from './output.js';
import { interruption, log, print, progress, terminalOptions } from './terminal.js';

interface ServerFlags {
  targets: string[];
  url?: string;
  header?: string[];
  env?: string[];
  mcpConfig?: string;
  server?: string;
  apify?: boolean;
  local?: boolean;
  '--'?: unknown;
}

function headersFrom(lines: readonly string[] = []): Record<string, string> {
  const pairs = lines.map((line) => {
    const [, name, value] = /^([^:]+):(.*)$/s.exec(line) ?? [];
    if (name === undefined || value === undefined) throw new UserError('--header takes "Name: value".');
    return [name.trim(), value.trim()];
  });
  return Object.fromEntries(pairs);
}

async function addressFrom({ url, mcpConfig, server, '--': words }: ServerFlags): Promise<ServerAddress | undefined> {
  const [command, ...args] = Array.isArray(words) ? words.map(String) : [];
  if ([url, command, mcpConfig ?? server].filter((given) => given !== undefined).length > 1)
    throw new UserError('Name one server: with --url, with --mcp-config, or with a command after --.');
  if (url !== undefined) return { url };
  if (command !== undefined) return { command, args };
  if (mcpConfig === undefined && server === undefined) return undefined;
  return (await import('../live/connection/servers-file.js')).serverInFile(mcpConfig ?? '.mcp.json', server);
}

async function serverFrom(flags: ServerFlags, config: Config): Promise<LiveServer> {
  const address = await addressFrom(flags);
  const [headers, env] = [headersFrom(flags.header), variablesFrom(flags.env ?? [])];
  if (flags.apify || flags.local) {
    if (address && (flags.local || flags.url === undefined))
      throw new UserError(
        flags.local ? '--local starts a server of its own.' : '--apify takes another address only from --url.',
      );
    const targets = [...(await targetsFrom(flags.targets, config))];
    return { apify: flags.local ? 'local' : 'hosted', targets, url: flags.url, headers };
  }
  if (flags.targets.length > 0) throw new UserError('Targets are Actors, so add --apify or --local.');
  if (!address)
    throw new UserError(
      'Name a server: --url URL, a command after --, --mcp-config FILE, or Actors with --apify or --local.',
    );
  if ('url' in address ? flags.env : flags.header)
    throw new UserError('--header is for a server at a URL, and --env for one that is a command.');
  return 'url' in address
    ? { ...address, headers: { ...address.headers, ...headers } }
    : { ...address, env: { ...address.env, ...env } };
}

export const command = defineCommand({
  options: (parser) =>
    withHostOptions(withReportOptions(withTargets(parser))).options({
      url: textOption('A server on Streamable HTTP or SSE. For stdio, put its command after --'),
      header: repeatedOption('"Name: value", sent to that server alone'),
      env: repeatedOption('NAME or NAME=value, for a server that is a command'),
      'mcp-config': textOption('A file with "mcpServers" [default with --server: .mcp.json]'),
      server: textOption('Which server of that file'),
      apify: {
        describe: "The targets' published builds, on Apify's hosted server",
        type: 'boolean',
        conflicts: 'local',
      },
      local: { describe: 'The targets, on the real Apify server with a loopback API', type: 'boolean' },
      call: choiceOption('Send the calls that should be refused, or all', ['rejected', 'all']),
      tool: repeatedOption('Call this tool too, although it is not declared read-only'),
      'max-calls': positiveOption(
        'max-calls',
        `The most calls to send [default: ${DEFAULTS.maxCalls}; with --local, all]`,
        true,
      ),
      'max-usd': positiveOption('max-usd', 'The budget for runs on Apify'),
      timeout: positiveOption(
        'timeout',
        `Seconds to wait [default: ${DEFAULTS.timeoutSecs} for an answer, ${DEFAULTS.runTimeoutSecs} for a run]`,
      ),
    }),
  async run(flags) {
    const config = await configFrom(flags);
    const server = await serverFrom(flags, config);
    const emit = await prepareOutput(flags, config);
    const { call, tool: tools, maxCalls, maxUsd, timeout: timeoutSecs, verbose, format = 'table' } = flags;
    const signal = interruption();
    const replay = await planReplay(server, { config, call, tools, maxCalls, maxUsd, timeoutSecs, signal });

    const layout = { ...terminalOptions(), verbose };
    const aside = (text: string) => log(text.trimEnd());
    const tell = (text: string) => (format === 'table' ? print(`${text}\n`) : aside(text));
    let sent: Sent | undefined;
    try {
      await (call ? aside : tell)(planInWords(replay, call !== undefined, layout));
      sent = call && (await sendPlan(replay, signal, progress('Calling')));
    } finally {
      const remark = await replay.close();
      if (remark) log(remark);
    }
    if (sent && format === 'table') await tell(resultsInWords(replay, sent, layout));
    return emit(concludeReplay(replay, sent));
  },
});
