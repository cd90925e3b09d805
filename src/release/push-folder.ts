import {
  copyFileSync,
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const isWindows = process.platform === 'win32';

/**
 * The temporary folder of one push. It holds a copy of the files to upload, and a home folder for the Apify CLI, which
 * rewrites its stored login whenever it runs. Its name lets a later release remove what a killed one left.
 */
export class PushFolder {
  readonly path: string;
  readonly source: string;

  constructor(candidateTag: string) {
    this.path = join(tmpdir(), candidateTag);
    this.source = join(this.path, 'source');
  }

  create(): void {
    mkdirSync(this.path, { mode: 0o700 });
    process.once('exit', this.remove);
  }

  /** `comparedAt` is when the Actor was last changed on Apify. The CLI refuses files that seem older than that. */
  copySource(folder: string, names: Iterable<string>, comparedAt: Date): void {
    for (const name of names) {
      mkdirSync(dirname(join(this.source, name)), { recursive: true });
      copyFileSync(join(folder, name), join(this.source, name));
    }
    const justAfter = new Date(comparedAt.getTime() + 1);
    utimesSync(join(this.source, '.actor', 'actor.json'), justAfter, justAfter);
  }

  /** Gives the environment variables that lead to the home folder. */
  logIn(relayKey: string): NodeJS.ProcessEnv {
    const home = join(this.path, 'home');
    mkdirSync(join(home, '.apify'), { recursive: true });
    const login = { token: relayKey, username: 'firstcall', secretsBackend: 'file' };
    writeFileSync(join(home, '.apify', 'auth.json'), JSON.stringify(login));
    // A link leaves no second copy of the secrets. Windows lets only administrators make a symbolic one.
    const secrets = join('.apify', 'secrets.json');
    if (existsSync(join(homedir(), secrets)))
      (isWindows ? linkSync : symlinkSync)(join(homedir(), secrets), join(home, secrets));
    if (isWindows) return { USERPROFILE: home };
    // Version managers such as Volta and asdf find Node and the CLI through HOME.
    for (const name of existsSync(homedir()) ? readdirSync(homedir()) : []) {
      if (name.toLowerCase() !== '.apify') symlinkSync(join(homedir(), name), join(home, name));
    }
    return { HOME: home };
  }

  /** Removes links, never what they point to. */
  readonly remove = (): void => {
    process.off('exit', this.remove);
    rmSync(this.path, { recursive: true, force: true, maxRetries: 3 });
  };
}
