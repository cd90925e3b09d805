#!/usr/bin/env node
import { existsSync } from 'node:fs';
import yargs from 'yargs';
import { causeOf, UserError } from '../system/errors.js';
import { ownPackage } from '../system/package.js';
import { didYouMean } from '../text/near-miss.js';
import { command as check } from './check.js';
import type { Command } from './command.js';
import { log } from './terminal.js';

/** A command's code is loaded only when it runs. */
const COMMANDS: [usage: string | string[], summary: string, load: () => Promise<{ command: Command<object> }>][] = [
  [
    ['check [targets..]', '$0'],
    "Predict each agent's call offline, and report what fails",
    async () => ({ command: check }),
  ],
  ['show <target>', 'What the agent is shown, beside what was lost', () => import('./show.js')],
  ['call <target>', 'Trace one call, stage by stage', () => import('./call.js')],
  ['explain [rule]', "Print a rule's page", () => import('./explain.js')],
  ['fix [targets..]', 'Print a diff that repairs schemas; --write applies it', () => import('./fix.js')],
  ['run [targets..]', "Run the Actors' own code on the probes, on this machine", () => import('./run.js')],
  ['serve [targets..]', 'Serve local Actors through the real Apify MCP server', () => import('./serve.js')],
  ['live [targets..]', "List a running server's tools; --call replays the probes", () => import('./live.js')],
  ['diff <old> [new]', 'Prove what a change breaks, and list what it brings and mends', () => import('./diff.js')],
  ['verify [targets..]', 'Compare local schemas with the published builds', () => import('./verify.js')],
  ['ship [targets..]', 'Release Actors, one verified build at a time', () => import('./ship.js')],
  [
    'guard <policy> [target]',
    'Serve a narrow, guarded MCP tool; `guard init <target>` drafts a policy',
    () => import('./guard.js'),
  ],
];

const COMMAND_NAMES = ['help', ...COMMANDS.map(([usage]) => String(usage).replace(/ .*/, ''))];

/** `check` is the default command, so without this a mistyped one would be taken for a path to check. */
function refuseUnknownCommand(word = ''): void {
  if (!/^\w[\w-]*$/.test(word) || COMMAND_NAMES.includes(word) || existsSync(word)) return;
  const hint = didYouMean(word, COMMAND_NAMES);
  throw new UserError(`There is no command, file or folder "${word}".${hint}\nSee \`firstcall --help\`.`);
}

const { version, engines } = ownPackage();

/** npm only warns of an older Node, on which every target would end in an obscure "could not tell". */
function refuseOlderNode(): void {
  const least = Number(/\d+/.exec(engines.node));
  if (Number.parseInt(process.versions.node, 10) < least)
    throw new UserError(`Node ${least} or later is needed, and this is ${process.version}.`);
}

function giveUp(error: unknown): void {
  // Yargs throws its own errors, past `fail`, for an option with no value or a refused one.
  const isExpected = error instanceof UserError || (error instanceof Error && error.name === 'YError');
  log(`firstcall: ${isExpected ? '' : 'unexpected error: '}${causeOf(error)}`);
  if (!isExpected && process.env.FIRSTCALL_DEBUG) console.error(error);
  process.exitCode = 2;
}

process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') giveUp(new UserError(`cannot write the output: ${causeOf(error)}`));
});
process.stderr.on('error', () => {});

/** Yargs drops a lone `-` among the positionals, so it goes through as a text that no argument can hold. */
const DASH = '\0';

function restoreDashes(flags: Record<string, unknown>): void {
  const restored = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(restored) : value === DASH ? '-' : value;
  for (const [name, value] of Object.entries(flags)) flags[name] = restored(value);
}

const parser = yargs(process.argv.slice(2).map((word) => (word === '-' ? DASH : word)))
  .middleware(restoreDashes, true)
  .scriptName('firstcall')
  .detectLocale(false)
  .parserConfiguration({
    'greedy-arrays': false,
    'populate--': true,
    'parse-positional-numbers': false,
    'dot-notation': false,
  })
  .version(version)
  .alias('help', 'h')
  .strict()
  .exitProcess(false)
  .fail((message, error) => {
    throw message ? new UserError(`${message}\nSee \`firstcall --help\`.`) : error;
  });

for (const [usage, summary, load] of COMMANDS) {
  parser.command(
    usage,
    summary,
    async (inner) => (await load()).command.options(inner),
    async (flags) => {
      // `live` and `call` take a command after `--`. Elsewhere those are targets: without them, all of `.` would be meant.
      if (Array.isArray(flags.targets) && !['live', 'call'].includes(String(flags._[0])))
        flags.targets = flags.targets.concat(flags['--'] ?? []);
      const exitCode = await (await load()).command.run(flags);
      process.exitCode ||= exitCode;
    },
  );
}

try {
  refuseOlderNode();
  refuseUnknownCommand(process.argv[2]);
  await parser.parseAsync();
} catch (error) {
  giveUp(error);
}
