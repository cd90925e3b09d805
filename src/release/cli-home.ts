import { copyFileSync, existsSync, mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '../system/errors.js';
import { livingProcessIn } from './processes.js';

const LEFTOVER_WAIT_MS = 60_000;

/**
 * A home folder for one push. The Apify CLI takes a token only from its arguments or its stored login, and rewrites
 * that login whenever it runs, so it gets a login of its own. The name lets a later run find what a killed one left.
 */
export class CliHome {
  readonly path: string;
  private readonly pidFile: string;

  constructor(candidateTag: string) {
    this.path = join(tmpdir(), candidateTag);
    this.pidFile = join(this.path, 'firstcall-cli.pid');
  }

  /** Gives the environment variables that lead to it. */
  create(token: string): NodeJS.ProcessEnv {
    mkdirSync(this.path, { mode: 0o700 });
    process.once('exit', this.remove);
    mkdirSync(join(this.path, '.apify'));
    const login = JSON.stringify({ token, username: 'firstcall', secretsBackend: 'file' });
    writeFileSync(join(this.path, '.apify', 'auth.json'), login, { mode: 0o600 });
    const secrets = join('.apify', 'secrets.json');
    if (existsSync(join(homedir(), secrets))) copyFileSync(join(homedir(), secrets), join(this.path, secrets));

    // The CLI asks Git what to leave out, and Git must still find the user's global ignore rules. On Windows, Git
    // follows HOME and Node follows USERPROFILE; elsewhere both follow HOME, so the rest of it is linked in.
    if (process.platform === 'win32') return { USERPROFILE: this.path, HOME: process.env.HOME ?? homedir() };
    for (const name of existsSync(homedir()) ? readdirSync(homedir()) : []) {
      // The CLI writes and deletes its ZIP file in the working directory, which this also is.
      if (!['.apify', 'temp_file.zip'].includes(name.toLowerCase())) {
        symlinkSync(join(homedir(), name), join(this.path, name));
      }
    }
    return { HOME: this.path };
  }

  notePid(pid: number | undefined): void {
    writeFileSync(this.pidFile, String(pid), { flag: 'wx' });
  }

  /** Removes links, never what they point to. */
  readonly remove = (): void => {
    process.off('exit', this.remove);
    rmSync(this.path, { recursive: true, force: true });
  };

  /** A CLI that outlived a killed release could yet start a build, which must not find the real tag on its version. */
  async clearLeftovers(): Promise<void> {
    const deadline = Date.now() + LEFTOVER_WAIT_MS;
    for (let pid = livingProcessIn(this.pidFile); pid; pid = livingProcessIn(this.pidFile)) {
      if (Date.now() > deadline) {
        throw new UserError(`The Apify CLI of an earlier release is still running as process ${pid}. End it first.`);
      }
      await sleep(200);
    }
    this.remove();
  }
}
