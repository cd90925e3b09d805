import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { start } from '../support/cli.js';
import { actorFiles, folderWith, inputSchema } from '../support/fixtures.js';
import { startPlatform, TOKEN } from './platform.js';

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

/** Actors that are faulty on the platform and repaired in a folder, and an author who is logged in as someone else. */
export async function portfolio(names, files = {}) {
  const platform = await startPlatform();
  for (const name of names) platform.publish(name, FAULTY);
  const sources = names.map((name) => ({ ...actorFiles(name, REPAIRED), [`${name}/main.js`]: '// code\n' }));
  const folder = folderWith(Object.assign({}, ...sources, files));
  const home = folderWith({ '.apify/auth.json': { token: 'another-login', secretsBackend: 'file' } });
  const temporary = folderWith();
  const journalText = () => (existsSync(join(folder, JOURNAL)) ? readFileSync(join(folder, JOURNAL), 'utf8') : '');

  const environment = {
    APIFY_TOKEN: TOKEN,
    APIFY_API_BASE_URL: platform.url,
    APIFY_DISABLE_KEYRING: '1',
    PATH: `${resolve('node_modules/.bin')}${delimiter}${process.env.PATH}`,
    ...{ HOME: home, USERPROFILE: home, XDG_CONFIG_HOME: join(home, '.config') },
    ...{ TMPDIR: temporary, TEMP: temporary },
  };

  function begin(args, { cwd = '.', env = {} } = {}) {
    const { child, done } = start(args, { cwd: join(folder, cwd), env: { ...environment, ...env } });
    child.stdin.end();
    onTestFinished(() => void child.kill());
    const checked = done.then((result) => {
      // Without its line breaks, so that wrapping can hide nothing.
      const said = `${result.stdout} ${result.stderr}`.replace(/\s+/g, ' ');
      expect(`${said.replaceAll(' ', '')}${journalText()}`).not.toContain(TOKEN);
      expect(said).not.toContain('unexpected error');
      return { ...result, said };
    });
    return { child, done: checked };
  }

  return {
    platform,
    folder,
    home,
    temporary,
    environment,
    begin,
    run: (args, options = {}) => begin(args, options).done,
    attempts: () => JSON.parse(journalText()).releases.flatMap(({ attempts }) => attempts),
    write: (path, content) =>
      writeFileSync(join(folder, path), typeof content === 'string' ? content : JSON.stringify(content)),
  };
}
