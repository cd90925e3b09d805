import { randomBytes } from 'node:crypto';
import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  fchmodSync,
  fchownSync,
  fsyncSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { causeOf, UserError } from './errors.js';
import { displayPath } from './paths.js';

/** Whether a new file could be given the owner of the one that it replaces. Only root may give a file away. */
function takesOwner(descriptor: number, { uid, gid }: Stats): boolean {
  try {
    fchownSync(descriptor, uid, gid);
    return true;
  } catch {
    return false;
  }
}

function overwrite(file: string, content: Uint8Array): void {
  const descriptor = openSync(file, 'r+');
  try {
    writeFileSync(descriptor, content);
    ftruncateSync(descriptor, content.length);
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Puts the earlier content back if the new one cannot be written. Its room on the disk was never given up. */
function replaceInPlace(file: string, content: Uint8Array): void {
  const earlier = readFileSync(file);
  try {
    overwrite(file, content);
  } catch (error) {
    overwrite(file, earlier);
    throw error;
  }
}

/**
 * A file that is written piece by piece, yet replaced whole or not at all. Its mode, its owner and every link to it
 * stay. Where a new file could not keep them, the finished text is copied into the old one.
 */
export class AtomicFile {
  private readonly destination: string;
  private readonly temporary: string;
  private descriptor: number | undefined;
  private isReplacedInPlace = false;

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
      if (!exists) return;
      const stats = statSync(file);
      this.isReplacedInPlace = stats.nlink > 1 || !takesOwner(this.descriptor, stats);
      fchmodSync(this.descriptor, stats.mode);
    });
  }

  write(content: string | Uint8Array): void {
    this.attempt(() => writeFileSync(this.descriptor as number, content));
  }

  commit(): void {
    this.attempt(() => {
      fsyncSync(this.descriptor as number);
      this.close();
      if (!this.isReplacedInPlace) return renameSync(this.temporary, this.destination);
      replaceInPlace(this.destination, readFileSync(this.temporary));
      this.discard();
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
