import { once } from 'node:events';
import { examineTarget } from '../check.js';
import type { Config } from '../core/settings.js';
import { conclude } from '../engine/conclude.js';
import { draftPolicy } from '../guard/draft.js';
import { createGuard, type Guard } from '../guard/index.js';
import { UserError } from '../system/errors.js';
import { displayPath } from '../system/paths.js';
import { variablesFrom } from '../system/variables.js';
import { safeJson } from '../text/escape.js';
import { listOf } from '../text/words.js';
import { choiceOption, defineCommand, repeatedOption, textOption } from './command.js';
import { configFrom, oneTargetFrom, withConfigOptions } from './inputs.js';
import { noTool } from './show.js';
import { interruption, log, print } from './terminal.js';

async function printDraft(flags: { target?: string; name?: string }, config: Config): Promise<void> {
  if (flags.target === undefined)
    throw new UserError('Name the Actor: firstcall guard init <folder or apify:user/actor>');
  const target = await oneTargetFrom({ ...flags, target: flags.target }, config);
  const examination = examineTarget(target, { config });
  if (target.kind === 'tool') throw new UserError(`A guard runs Actors, and ${target.name} is none.`);
  if (target.kind !== 'actor' || !examination.tool) throw noTool(conclude(examination));
  const place = target.folder === undefined ? target.path : displayPath(target.folder);
  const { policy, remarks } = draftPolicy(examination, place?.replace(/^(?!\.\.?\/|\/)/, './') ?? target.name);
  await print(`${safeJson(policy, 2)}\n`);
  for (const remark of remarks) log(remark);
}

async function serveOnStdio(guard: Guard) {
  const { stdioTransport } = await import('../guard/stdio.js');
  const server = await guard.connect(stdioTransport());
  return { url: 'stdio', close: () => server.close() };
}

async function serveOnPort(guard: Guard, port: string, address?: string) {
  if (!/^\d+$/.test(port) || Number(port) > 65_535) throw new UserError('--port takes a number from 0 to 65535.');
  const { listenOnHttp, TOKEN_VARIABLE } = await import('../guard/http.js');
  return listenOnHttp(guard, { port: Number(port), address, token: process.env[TOKEN_VARIABLE]?.trim() || undefined });
}

export const command = defineCommand({
  options: (parser) =>
    withConfigOptions(parser)
      .positional('policy', { describe: 'A policy file, or "init"', type: 'string', demandOption: true })
      .positional('target', { describe: 'With init: the Actor to draft a policy for', type: 'string' })
      .options({
        name: textOption('With init: which Actor, where the target holds several'),
        port: textOption('Serve Streamable HTTP on this port, instead of stdio'),
        bind: {
          ...textOption('The address to listen on [default: 127.0.0.1]. Any other needs FIRSTCALL_GUARD_TOKEN'),
          implies: 'port',
        },
        network: choiceOption('For a local Actor: whether it may reach its upstreams [default: off]', ['off', 'live']),
        env: repeatedOption('For a local Actor: NAME or NAME=value'),
      }),
  async run(flags) {
    const config = await configFrom(flags);
    if (flags.policy === 'init') {
      await printDraft(flags, config);
      return 0;
    }
    if (flags.target !== undefined) throw new UserError('A guard serves one policy, which may hold many tools.');
    const local = { network: flags.network, env: variablesFrom(flags.env ?? []), onNotice: log };
    const guard = await createGuard(flags.policy, { config, local });
    const endings = [once(interruption(), 'abort'), ...(flags.port === undefined ? [once(process.stdin, 'end')] : [])];
    const server = await (flags.port === undefined ? serveOnStdio(guard) : serveOnPort(guard, flags.port, flags.bind));
    for (const notice of guard.notices) log(notice);
    log(`Serving ${listOf(guard.tools.map(({ name }) => name))} on ${server.url}`);
    await Promise.race(endings);
    await Promise.all([guard.close(), server.close()]);
    // Every run has ended, and apify-client cannot cancel a read that hangs.
    setTimeout(() => process.exit(), 1000).unref();
    return 0;
  },
});
