import { randomBytes } from 'node:crypto';
import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  fchmodSync,
  fsyncSync,
  mkdirSync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { causeOf, UserError } from './errors.js';
import { displayPath } from './paths.js';

/** A file that is written piece by piece, yet replaced whole or not at all. Its mode and any symlink to it stay. */
export class AtomicFile {
  private readonly destination: string;
  private readonly temporary: string;
  private descriptor: number | undefined;

  constructor(private readonly file: string) {
    const exists = existsSync(file);
    this.destination = exists ? realpathSync(file) : resolve(file);
    const folder = dirname(this.destination);
    this.temporary = join(folder, `.${basename(this.destination)}.${randomBytes(4).toString('hex')}.tmp`);
    process.once('exit', this.discard);
    this.attempt(() => {
      if (exists) accessSync(file, constants.W_OK);
      mkdirSync(folder, { recursive: true });
      this.descriptor = openSync(this.temporary, 'wx');
      if (exists) fchmodSync(this.descriptor, statSync(file).mode);
    });
  }

  write(content: string | Uint8Array): void {
    this.attempt(() => writeFileSync(this.descriptor as number, content));
  }

  commit(): void {
    this.attempt(() => {
      fsyncSync(this.descriptor as number);
      this.close();
      renameSync(this.temporary, this.destination);
    });
  }

  readonly discard = (): void => {
    const wasOpen = this.descriptor !== undefined;
    this.close();
    if (wasOpen || existsSync(this.temporary)) rmSync(this.temporary, { force: true });
  };

  private close(): void {
    process.off('exit', this.discard);
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }

  private attempt(step: () => void): void {
    try {
      step();
    } catch (error) {
      this.discard();
      throw new UserError(`${displayPath(resolve(this.file))}: cannot write the file: ${causeOf(error)}`);
    }
  }
}

export function writeAtomically(file: string, content: string | Uint8Array): void {
  const output = new AtomicFile(file);
  output.write(content);
  output.commit();
}
