import { delimiter, resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { exec } from 'tinyexec';
import { apiBaseUrl, requireToken } from '../apify/api/client.js';
import { withoutToken } from '../apify/api/errors.js';
import { valueAt } from '../json/values.js';
import { causeOf, UserError } from '../system/errors.js';
import { bindTree, killTree, OWN_GROUP } from '../system/process-tree.js';
import { clip } from '../text/words.js';
import { CliHome } from './cli-home.js';
import type { Attempt, BuildRef } from './journal.js';
import { ReleaseProblem } from './problem.js';

const INSTALL = 'Install it with `npm install --global apify-cli`, so that `apify` is on the PATH.';
const OLDEST = { major: 1, minor: 10 };
const VERSION_TIME_LIMIT_MS = 60_000;
const NEWER_CHANGES =
  "Apify's copy changed after your files did, and ship never forces a push. That may be an edit in Apify Console, or an earlier release or rollback. Compare it with `apify pull` in an empty folder. If your copy is the right one, touch .actor/actor.json and ship again.";

/** Without the user's Apify settings, and with nothing to reach but the API. */
function environment(): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(_*APIFY_|PATH$)/i.test(name));
  return {
    ...Object.fromEntries(inherited),
    // Absolute, since the CLI runs in another folder.
    PATH: (process.env.PATH ?? '')
      .split(delimiter)
      .filter(Boolean)
      .map((folder) => resolve(folder))
      .join(delimiter),
    APIFY_CLIENT_BASE_URL: apiBaseUrl(),
    APIFY_DISABLE_KEYRING: '1',
    APIFY_CLI_DISABLE_TELEMETRY: '1',
    APIFY_CLI_SKIP_UPDATE_CHECK: '1',
    APIFY_CLI_SKIP_RENTAL_SUNSET_NOTICE: '1',
  };
}

async function runCli(args: string[], signal: AbortSignal, home?: CliHome) {
  signal.throwIfAborted();
  const env = { ...environment(), ...home?.create(requireToken()) };
  const running = exec('apify', args, {
    nodePath: false,
    inheritEnv: false,
    nodeOptions: { ...OWN_GROUP, env, cwd: home?.path, stdio: ['ignore', 'pipe', 'pipe'] },
  });
  const child = running.process;
  const kill = () => child && killTree(child);
  if (child) bindTree(child);
  home?.notePid(running.pid);
  signal.addEventListener('abort', kill);
  try {
    return await running;
  } catch (error) {
    throw new UserError(`ship needs the Apify CLI, and cannot start it: ${causeOf(error)}. ${INSTALL}`);
  } finally {
    signal.removeEventListener('abort', kill);
  }
}

export const lastLines = (output: string): string[] =>
  withoutToken(stripVTControlCharacters(output))
    .split(/[\r\n]+/)
    .filter((line) => line.trim() !== '')
    .slice(-10)
    .map((line) => clip(line, 300));

export async function requireApifyCli(): Promise<void> {
  const { stdout, stderr } = await runCli(['--version'], AbortSignal.timeout(VERSION_TIME_LIMIT_MS));
  const [found, major = 0, minor = 0] = /apify-cli\/(\d+)\.(\d+)\S*/.exec(stdout) ?? [];
  if ((Number(major) - OLDEST.major || Number(minor) - OLDEST.minor) >= 0) return;
  const answer = found ?? lastLines(stdout + stderr).at(-1) ?? 'nothing';
  throw new UserError(
    `ship needs the Apify CLI ${OLDEST.major}.${OLDEST.minor} or later, and \`apify --version\` says ${answer}. ${INSTALL}`,
  );
}

function buildIn(stdout: string): BuildRef | undefined {
  try {
    const [id, number] = ['id', 'number'].map((key) => valueAt(JSON.parse(stdout), ['build', key]));
    return typeof id === 'string' ? { id, number: String(number) } : undefined;
  } catch {
    return undefined;
  }
}

/** Uploads a folder and starts its build under the candidate tag. Given an id, the CLI never creates an Actor. */
export async function push(folder: string, { actorId, candidateTag }: Attempt, signal: AbortSignal): Promise<BuildRef> {
  const home = new CliHome(candidateTag);
  const args = ['push', actorId, '--dir', folder, '--build-tag', candidateTag, '--wait-for-finish', '0', '--json'];
  const { stdout, stderr } = await runCli(args, signal, home).finally(home.remove);
  const build = buildIn(stdout);
  if (build) return build;
  signal.throwIfAborted();
  if (stderr.includes('has newer changes')) throw new ReleaseProblem(NEWER_CHANGES);
  throw new ReleaseProblem('`apify push` started no build. It said:', lastLines(`${stdout}\n${stderr}`));
}
