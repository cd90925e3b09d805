import { existsSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { ApifyClient } from 'apify-client';
import { expect, onTestFinished, vi } from 'vitest';
import yargs from 'yargs';
import { UserError } from '../../src/system/errors.js';
import { start } from '../support/cli.js';
import { actorFiles, folderWith, inputSchema } from '../support/fixtures.js';
import { startPlatform, TOKEN } from './platform.js';

const httpClient = Object.getPrototypeOf(new ApifyClient().httpClient);
const { call } = httpClient;

/** The client's retries stay real, and their pauses become short. */
export function shortenPauses() {
  return vi.spyOn(httpClient, 'call').mockImplementation(function (config) {
    this.minDelayBetweenRetriesMillis = 1;
    return call.call(this, config);
  });
}

const STAND_IN = resolve('test/release/apify-stand-in.mjs');

export const JOURNAL = '.firstcall/ship/journal.json';

const limit = { type: 'integer', default: 10 };
/** Fails its check: `limit` is required and has a default. */
export const FAULTY = inputSchema({ limit }, { required: ['limit'] });
export const REPAIRED = inputSchema({ limit });

/** The content and time of change of everything in a folder. */
export function snapshot(folder) {
  const entries = readdirSync(folder, { recursive: true }).map((name) => {
    const stats = statSync(join(folder, name));
    return [name, stats.isFile() ? [readFileSync(join(folder, name), 'utf8'), stats.ctimeMs] : 'folder'];
  });
  return Object.fromEntries(entries);
}

/** Runs a command as the CLI would, but in this process. */
async function runHere([name, ...args], cwd, env) {
  const { command } = await import(`../../src/cli/${name}.ts`);
  const [before, output] = [process.cwd(), { stdout: '', stderr: '' }];
  const spies = Object.keys(output).map((stream) =>
    vi.spyOn(process[stream], 'write').mockImplementation((text) => {
      output[stream] += text;
      return true;
    }),
  );
  spies.push(
    shortenPauses(),
    vi.spyOn(await import('../../src/cli/terminal.js'), 'interruption').mockReturnValue(new AbortController().signal),
  );
  for (const [key, value] of Object.entries(env)) vi.stubEnv(key, value);
  process.chdir(cwd);
  try {
    const flags = await yargs([name, ...args])
      .command(`${name} [targets..]`, '', command.options)
      .parseAsync();
    return { code: await command.run(flags), ...output };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { code: 2, ...output, stderr: output.stderr + error.message };
  } finally {
    process.chdir(before);
    vi.unstubAllEnvs();
    for (const spy of spies) spy.mockRestore();
  }
}

/** Actors that are faulty on the platform and repaired in a folder, and an author who is logged in as someone else. */
export async function portfolio(names, files = {}) {
  const platform = await startPlatform();
  for (const name of names) platform.publish(name, FAULTY);
  const sources = names.map((name) => ({ ...actorFiles(name, REPAIRED), [`${name}/main.js`]: '// code\n' }));
  const folder = folderWith(Object.assign({}, ...sources, files));
  const home = folderWith({ '.apify/auth.json': { token: 'another-login', secretsBackend: 'file' } });
  const [temporary, bin] = [folderWith(), folderWith()];
  symlinkSync(STAND_IN, join(bin, 'apify'));
  const journalText = () => (existsSync(join(folder, JOURNAL)) ? readFileSync(join(folder, JOURNAL), 'utf8') : '');

  const environment = {
    APIFY_TOKEN: TOKEN,
    APIFY_API_BASE_URL: platform.url,
    APIFY_DISABLE_KEYRING: '1',
    PATH: `${bin}${delimiter}${process.env.PATH}`,
    ...{ HOME: home, USERPROFILE: home, XDG_CONFIG_HOME: join(home, '.config') },
    ...{ TMPDIR: temporary, TEMP: temporary },
  };

  function checked(result) {
    // Without its line breaks, so that wrapping can hide nothing.
    const said = `${result.stdout} ${result.stderr}`.replace(/\s+/g, ' ');
    expect(`${said.replaceAll(' ', '')}${journalText()}`).not.toContain(TOKEN);
    expect(said).not.toContain('unexpected error');
    return { ...result, said };
  }

  /** Starts a process, for a test that sends it a signal. */
  function begin(args, { env = {}, launcher = [] } = {}) {
    const { child, done } = start(args, { cwd: folder, env: { ...environment, ...env }, launcher });
    child.stdin.end();
    onTestFinished(() => void child.kill());
    return { child, done: done.then(checked) };
  }

  return {
    platform,
    folder,
    home,
    temporary,
    environment,
    begin,
    run: (args, { cwd = '.', env = {} } = {}) =>
      runHere(args, join(folder, cwd), { ...environment, ...env }).then(checked),
    /** Puts the local files on Apify, as an `apify push` by hand did before the schema was repaired. */
    pushByHand(name, schema = FAULTY) {
      const read = (path) => readFileSync(join(folder, name, path), 'utf8');
      const [definition, code] = [read('.actor/actor.json'), read('main.js')];
      platform.edit(name, {
        '.actor/actor.json': definition,
        '.actor/input_schema.json': JSON.stringify(schema),
        'main.js': code,
      });
    },
    attempts: () => JSON.parse(journalText()).releases.flatMap(({ attempts }) => attempts),
    write: (path, content) =>
      writeFileSync(join(folder, path), typeof content === 'string' ? content : JSON.stringify(content)),
  };
}
