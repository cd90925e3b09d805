import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { CONFIG_FILE } from '../config/load.js';
import { servableAmong, serveActors } from '../run/serve.js';
import { safeJson } from '../text/escape.js';
import { listOf } from '../text/words.js';
import { defineCommand } from './command.js';
import { type ConfigFlags, configFrom, targetsFrom } from './inputs.js';
import { type LocalFlags, localOptionsFrom, withLocalOptions } from './local-options.js';
import { interruption, log, print } from './terminal.js';

/** How an MCP client starts this very command. It has its own working folder and PATH, so every path is absolute. */
function clientConfig(flags: LocalFlags & ConfigFlags & { targets: string[] }, variables: string[]): string {
  const { targets, owner, network, command, timeout, concurrency } = flags;
  const configFile = flags.config ?? (existsSync(CONFIG_FILE) ? CONFIG_FILE : undefined);
  const given = { owner, config: configFile && resolve(configFile), network, command, timeout, concurrency };
  const args = [
    process.argv[1],
    'serve',
    ...(targets.length > 0 ? targets : ['.']).map((path) => resolve(path)),
    ...Object.entries(given).flatMap(([name, value]) => (value === undefined ? [] : [`--${name}=${value}`])),
    ...variables.map((name) => `--env=${name}`),
  ];
  const env = variables.length > 0 ? Object.fromEntries(variables.map((name) => [name, '<its value>'])) : undefined;
  return safeJson({ mcpServers: { firstcall: { command: process.execPath, args, env } } }, 2);
}

export const command = defineCommand({
  options: (parser) =>
    withLocalOptions(parser, ['off', 'live', 'replay']).option('print-config', {
      describe: 'Only print the config to paste into an MCP client',
      type: 'boolean',
    }),
  async run(flags) {
    const options = { ...localOptionsFrom(flags), config: await configFrom(flags), log };
    const served = await servableAmong(await targetsFrom(flags.targets, options.config), options);
    const config = clientConfig(flags, Object.keys(options.env));
    if (flags.printConfig) {
      await print(`${config}\n`);
      return 0;
    }
    const { StdioServerTransport } = await import('@modelcontextprotocol/sdk/server/stdio.js');
    const ended = Promise.race([once(interruption(), 'abort'), once(process.stdin, 'end')]);
    const server = await serveActors(served, new StdioServerTransport(), options);
    log(`Serving ${listOf([...served.keys()])} over stdio. Paste this into your MCP client's config:\n${config}`);
    await ended;
    await server.close();
    return 0;
  },
});
