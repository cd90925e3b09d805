import { examineTarget } from '../check.js';
import { redactor } from '../secrets/redact.js';
import { undeterminedTarget } from '../sources/undetermined.js';
import { UserError } from '../system/errors.js';
import { type NamedServer, planForServer } from './any-server.js';
import { assertListed } from './calls/consent.js';
import { addressSecrets, type ServerAddress } from './connection/address.js';
import type { UnusableServer } from './connection/servers-file.js';
import type { Headers } from './connection/wire.js';
import type { LiveOptions, Replay } from './replay.js';

interface Extras {
  headers?: Headers;
  env?: Record<string, string>;
}

/** Servers from an agent host's config file: the one that is named, or else all. Extras are added to one server's own. */
export interface ServersFile extends Extras {
  mcpConfig: string;
  server?: string;
}

/** The flags that name an address. A secret variable is left for the shell to supply. */
function flagsFor(address: ServerAddress | Extras, redact: (text: string) => string): string[] {
  const { headers = {}, env = {} } = address as Extras;
  return [
    ...Object.entries(headers).flatMap(([name, value]) => ['--header', `${name}: ${redact(value)}`]),
    ...Object.entries(env).flatMap(([name, value]) => ['--env', redact(value) === value ? `${name}=${value}` : name]),
    ...('url' in address ? ['--url', redact(address.url)] : []),
    ...('command' in address ? ['--', address.command, ...(address.args ?? []).map(redact)] : []),
  ];
}

function withExtras(address: ServerAddress, { headers = {}, env = {} }: Extras): ServerAddress {
  if (Object.keys('url' in address ? env : headers).length > 0)
    throw new UserError('--header is for a server at a URL, and --env for one that is a command.');
  if ('url' in address) return { ...address, headers: { ...address.headers, ...headers } };
  return 'command' in address ? { ...address, env: { ...address.env, ...env } } : address;
}

export async function serversOf(given: ServerAddress | ServersFile): Promise<(NamedServer | UnusableServer)[]> {
  if (!('mcpConfig' in given)) {
    if ('transport' in given) return [{ address: given }];
    return [{ address: withExtras(given, given), replay: flagsFor(given, redactor(addressSecrets(given))) }];
  }
  const found = (await import('./connection/servers-file.js')).serversInFile(given.mcpConfig, given.server);
  const isOneOfMany = found.length > 1;
  if (isOneOfMany && Object.keys({ ...given.headers, ...given.env }).length > 0)
    throw new UserError('--header and --env go to one server, so name it with --server.');
  return found.map((entry) => {
    if ('error' in entry) return entry;
    const address = withExtras(entry, given);
    const extras = flagsFor(given, redactor(addressSecrets(address)));
    return { address, isOneOfMany, replay: ['--mcp-config', given.mcpConfig, '--server', entry.name ?? '', ...extras] };
  });
}

/** A report on several servers names a tool `server/tool`, and that name holds for the one server too. */
export function withoutServer(tool: string, server: NamedServer | UnusableServer): string {
  const name = 'error' in server ? server.name : server.address.name;
  return name !== undefined && tool.startsWith(`${name}/`) ? tool.slice(name.length + 1) : tool;
}

/** A server's own words are in its errors, and may repeat what it was sent. */
export function withoutSecrets(error: unknown, address?: ServerAddress): unknown {
  const secrets = [process.env.APIFY_TOKEN, address ? addressSecrets(address) : []];
  return error instanceof UserError ? new UserError(redactor(secrets)(error.message)) : error;
}

/** A server that cannot be reached leaves a gap in the report, which is not counted as a tool. */
function unreachable(name: string, { message: cause }: Error, { config }: LiveOptions): Replay {
  const target = { ...undeterminedTarget(name, { code: 'no-connection', data: { cause } }), isGap: true as const };
  const examinations = [examineTarget(target, { config })];
  return { about: name, examinations, turns: [], maxCalls: 0, remarks: [], secrets: [], close: async () => undefined };
}

async function planForOne(server: NamedServer | UnusableServer, options: LiveOptions): Promise<Replay> {
  if ('error' in server) return unreachable(server.name, server.error, options);
  return planForServer(server, options).catch((thrown) => {
    const error = withoutSecrets(thrown, server.address);
    if (!server.isOneOfMany || !(error instanceof UserError)) throw error;
    return unreachable(server.address.name ?? '', error, options);
  });
}

/** Connects to each server, lists it and plans its calls. Of several, one that cannot be reached stops no other. */
export async function planForServers(given: ServerAddress | ServersFile, options: LiveOptions): Promise<Replay[]> {
  if (options.call === 'rejected')
    throw new UserError('--call rejected needs predictions, so it goes with --apify or --local.');
  const replays: Replay[] = [];
  try {
    const servers = await serversOf(given);
    const [only, another] = servers;
    const tools = (options.tools ?? []).map((tool) => (only && !another ? withoutServer(tool, only) : tool));
    for (const server of servers) replays.push(await planForOne(server, { ...options, tools }));
    assertListed(
      tools,
      replays.flatMap(({ examinations }) => examinations.map(({ target }) => target.name)),
    );
    return replays;
  } catch (error) {
    await Promise.all(replays.map((replay) => replay.close()));
    throw error;
  }
}
