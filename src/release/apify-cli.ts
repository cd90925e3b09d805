import { delimiter, resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { exec } from 'tinyexec';
import { valueAt } from '../json/values.js';
import { ownTokens } from '../secrets/find.js';
import { redactor } from '../secrets/redact.js';
import { causeOf, UserError } from '../system/errors.js';
import { bindTree, killTree, OWN_GROUP } from '../system/process-tree.js';
import { clip } from '../text/words.js';
import { trackEverything } from './git.js';
import type { Attempt, BuildRef } from './journal.js';
import { ReleaseProblem } from './problem.js';
import { PushFolder } from './push-folder.js';
import { startRelay } from './relay.js';

const INSTALL = 'Install it with `npm install --global apify-cli`, so that `apify` is on the PATH.';
const OLDEST = { major: 1, minor: 10 };
const VERSION_TIME_LIMIT_MS = 60_000;

/** Without the user's Apify settings, and without the variables by which a Git hook points at its repository. */
function environment(): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(_*APIFY_|GIT_|PATH$)/i.test(name));
  return {
    ...Object.fromEntries(inherited),
    // Absolute, since the CLI runs in another folder.
    PATH: (process.env.PATH ?? '')
      .split(delimiter)
      .filter(Boolean)
      .map((folder) => resolve(folder))
      .join(delimiter),
    APIFY_DISABLE_KEYRING: '1',
    APIFY_CLI_DISABLE_TELEMETRY: '1',
    APIFY_CLI_SKIP_UPDATE_CHECK: '1',
    APIFY_CLI_SKIP_RENTAL_SUNSET_NOTICE: '1',
  };
}

async function runCli(args: string[], signal: AbortSignal, env = environment(), cwd?: string) {
  signal.throwIfAborted();
  const running = exec('apify', args, {
    nodePath: false,
    inheritEnv: false,
    nodeOptions: { ...OWN_GROUP, env, cwd, stdio: ['ignore', 'pipe', 'pipe'] },
  });
  const child = running.process;
  const kill = () => child && killTree(child);
  if (child) bindTree(child);
  signal.addEventListener('abort', kill);
  try {
    return await running;
  } catch (error) {
    throw new UserError(`ship needs the Apify CLI, and cannot start it: ${causeOf(error)}. ${INSTALL}`);
  } finally {
    signal.removeEventListener('abort', kill);
  }
}

export const lastLines = (output: string, secrets: string[] = []): string[] =>
  redactor([ownTokens(), secrets])(stripVTControlCharacters(output))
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

interface Upload {
  folder: string;
  names: Iterable<string>;
  /** The Actor's `modifiedAt` when its source was saved. */
  comparedAt: Date;
  /** Hidden in what the CLI says. */
  secrets: string[];
}

/** Uploads the files and starts their build under the candidate tag. Given an id, the CLI never creates an Actor. */
export async function push(upload: Upload, { actorId, candidateTag }: Attempt, signal: AbortSignal): Promise<BuildRef> {
  const temporary = new PushFolder(candidateTag);
  const relay = await startRelay(signal);
  try {
    temporary.create();
    temporary.copySource(upload.folder, upload.names, upload.comparedAt);
    const relayed = { APIFY_CLIENT_BASE_URL: relay.url, no_proxy: '*', NO_PROXY: '*' };
    const env = { ...environment(), ...relayed, ...temporary.logIn(relay.key) };
    trackEverything(temporary.source, env);
    const options = ['--dir', temporary.source, '--build-tag', candidateTag, '--wait-for-finish', '0', '--json'];
    const { stdout, stderr } = await runCli(['push', actorId, ...options], signal, env, temporary.path);
    const build = buildIn(stdout);
    if (build) return build;
    signal.throwIfAborted();
    if (stderr.includes('has newer changes')) {
      throw new ReleaseProblem('it was changed on Apify just as the push began. Run the command again.');
    }
    throw new ReleaseProblem(
      '`apify push` started no build. It said:',
      lastLines(`${stdout}\n${stderr}`, upload.secrets),
    );
  } finally {
    temporary.remove();
    await relay.close();
  }
}
