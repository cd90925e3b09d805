import type { ServerAddress } from '../live/connection/address.js';
import type { ServersFile } from '../live/servers.js';
import { UserError } from '../system/errors.js';
import { variablesFrom } from '../system/variables.js';
import { repeatedOption, textOption } from './command.js';

/** How `live` and `call` name a running server. */
export const serverOptions = {
  url: textOption('A server on Streamable HTTP or SSE. For stdio, put its command after --'),
  header: repeatedOption('"Name: value", sent to that server alone'),
  env: repeatedOption('NAME or NAME=value, for a server that is a command'),
  'mcp-config': textOption("An agent host's file of servers [default with --server: .mcp.json]"),
  server: textOption('One server of that file'),
};

export interface ServerFlags {
  url?: string;
  header?: string[];
  env?: string[];
  mcpConfig?: string;
  server?: string;
  '--'?: unknown;
}

export function headersFrom(lines: readonly string[] = []): Record<string, string> {
  const pairs = lines.map((line) => {
    const [, name, value] = /^([^:]+):(.*)$/s.exec(line) ?? [];
    if (name === undefined || value === undefined) throw new UserError('--header takes "Name: value".');
    return [name.trim(), value.trim()];
  });
  return Object.fromEntries(pairs);
}

/** The server that the flags name, if they name any. */
export function serverFrom(flags: ServerFlags): ServerAddress | ServersFile | undefined {
  const { url, mcpConfig, server, '--': words } = flags;
  const [command, ...args] = Array.isArray(words) ? words.map(String) : [];
  if ([url, command, mcpConfig ?? server].filter((given) => given !== undefined).length > 1)
    throw new UserError('Name one server: with --url, with --mcp-config, or with a command after --.');
  const extras = { headers: headersFrom(flags.header), env: variablesFrom(flags.env ?? []) };
  if (url !== undefined) return { url, ...extras };
  if (command !== undefined) return { command, args, ...extras };
  return (mcpConfig ?? server) === undefined ? undefined : { mcpConfig: mcpConfig ?? '.mcp.json', server, ...extras };
}
