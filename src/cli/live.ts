import type { Config } from '../core/settings.js';
import { planInWords, resultsInWords } from '../live/describe.js';
import { closeAll, concludeReplays, type LiveServer, planReplays, type Sent, sendPlan } from '../live/index.js';
import { DEFAULTS } from '../live/replay.js';
import { UserError } from '../system/errors.js';
import { choiceOption, defineCommand, positiveOption, repeatedOption, textOption } from './command.js';
import { configFrom, targetsFrom, withHostOptions, withTargets } from './inputs.js';
import { prepareOutput, withReportOptions } from './output.js';
import { headersFrom, type ServerFlags, serverFrom, serverOptions } from './server-options.js';
import { interruption, log, print, progress, terminalOptions } from './terminal.js';

interface LiveFlags extends ServerFlags {
  targets: string[];
  apify?: boolean;
  local?: boolean;
}

async function liveServerFrom(flags: LiveFlags, config: Config): Promise<LiveServer> {
  const server = serverFrom(flags);
  if (flags.apify || flags.local) {
    if (server && (flags.local || flags.url === undefined))
      throw new UserError(
        flags.local ? '--local starts a server of its own.' : '--apify takes another address only from --url.',
      );
    const targets = [...(await targetsFrom(flags.targets, config))];
    return { apify: flags.local ? 'local' : 'hosted', targets, url: flags.url, headers: headersFrom(flags.header) };
  }
  if (flags.targets.length > 0)
    throw new UserError("A server's command goes after --. Other targets are Actors, and need --apify or --local.");
  if (server) return server;
  throw new UserError(
    'Name a server: --url URL, a command after --, --mcp-config FILE, or Actors with --apify or --local.',
  );
}

export const command = defineCommand({
  options: (parser) =>
    withHostOptions(withReportOptions(withTargets(parser))).options({
      ...serverOptions,
      apify: {
        describe: "The targets' published builds, on Apify's hosted server",
        type: 'boolean',
        conflicts: 'local',
      },
      local: { describe: 'The targets, on the real Apify server with a loopback API', type: 'boolean' },
      call: choiceOption('Send the calls that should be refused, or all', ['rejected', 'all']),
      tool: repeatedOption("Call this tool too, although it is not marked read-only. '*' is all but the destructive"),
      save: textOption('Write the listing to this file, for check and diff'),
      'max-calls': positiveOption(
        'max-calls',
        `The most calls to send to a server [default: sized to its tools; with --apify, ${DEFAULTS.maxCalls}]`,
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
    const server = await liveServerFrom(flags, config);
    const emit = await prepareOutput(flags, config);
    const { call, tool: tools, maxCalls, maxUsd, timeout: timeoutSecs, verbose, format = 'table' } = flags;
    const signal = interruption();
    const replays = await planReplays(server, { config, call, tools, maxCalls, maxUsd, timeoutSecs, signal });

    const layout = { ...terminalOptions(), verbose };
    const aside = (text: string) => log(text.trimEnd());
    const tell = (text: string) => (format === 'table' ? print(`${text}\n`) : aside(text));
    const sents: Sent[] = [];
    try {
      if (flags.save !== undefined) {
        (await import('../live/save.js')).saveListing(flags.save, replays);
        log(`Wrote the listing to ${flags.save}`);
      }
      for (const replay of replays) {
        // The report says why a server has nothing to call.
        const hasTools = replay.examinations.some(({ target }) => target.kind !== 'unreadable');
        if (hasTools) await (call ? aside : tell)(planInWords(replay, call !== undefined, layout));
        if (!call) continue;
        const sent = await sendPlan(replay, signal, progress('Calling'));
        if (hasTools && format === 'table') await tell(resultsInWords(replay, sent, layout));
        sents.push(sent);
      }
    } finally {
      for (const remark of await closeAll(replays)) if (remark) log(remark);
    }
    return emit(concludeReplays(replays, sents));
  },
});
