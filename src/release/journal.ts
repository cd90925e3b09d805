import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import { readDocument } from '../json/document.js';
import { conform } from '../json/shape.js';
import { causeOf, UserError } from '../system/errors.js';
import { displayPath } from '../system/paths.js';
import { writeAtomically } from '../system/write-file.js';
import { livingProcessIn } from './processes.js';

export const JOURNAL_FILE = '.firstcall/ship/journal.json';

const CANDIDATE_TAG = /^firstcall-[\da-f]{8}$/;
export const newCandidateTag = (): string => `firstcall-${randomBytes(4).toString('hex')}`;
export const isCandidateTag = (tag: string | undefined): boolean => CANDIDATE_TAG.test(tag ?? '');

const id = z.string().regex(/^\w[\w.~-]*$/);
const time = z.iso.datetime({ offset: true });
const buildFormat = z.strictObject({ id, number: z.string() });
const attemptFormat = z.strictObject({
  name: z.string(),
  actorId: id,
  version: id,
  /** The real tag, and the build that it pointed to. */
  tag: z.string().min(1),
  previous: buildFormat,
  /** The version's own build tag, which the push overwrites with the candidate tag. */
  versionTag: z.string().nullable(),
  candidateTag: z.string().regex(CANDIDATE_TAG),
  pushedAt: time,
  build: buildFormat.optional(),
  /** Whether the push got as far as replacing the version's source. */
  isUploaded: z.boolean().optional(),
  state: z.enum(['pushing', 'stopped', 'shipped', 'rolled-back']),
});
const releaseFormat = z.strictObject({
  startedAt: time,
  waiting: z.array(z.string()),
  attempts: z.array(attemptFormat),
});
const journalFormat = z.strictObject({ formatVersion: z.literal(1), releases: z.array(releaseFormat) });

export type BuildRef = z.infer<typeof buildFormat>;
export type Attempt = z.infer<typeof attemptFormat>;
export type Release = z.infer<typeof releaseFormat>;

const readReleases = (file: string): Release[] =>
  existsSync(file) ? conform(readDocument(file), journalFormat).releases : [];

/** Every release made from here, oldest first. Change it in place, then save it. */
export class Journal {
  readonly file: string;
  readonly releases: Release[];
  /** The default folder is kept out of Git, and with that out of what `apify push` uploads. */
  readonly isIgnored: boolean;

  constructor(file = JOURNAL_FILE) {
    this.file = resolve(file);
    this.isIgnored = this.file.endsWith(join('/', JOURNAL_FILE));
    this.releases = readReleases(this.file);
  }

  get attempts(): Attempt[] {
    return this.releases.flatMap(({ attempts }) => attempts);
  }

  get unsettled(): Attempt[] {
    return this.attempts.filter(({ state }) => state === 'pushing');
  }

  /** The attempt that a candidate tag belongs to. A release with another journal has none here. */
  attemptWith(tag: string | undefined): Attempt | undefined {
    return this.attempts.find(({ candidateTag }) => candidateTag === tag);
  }

  save(): void {
    writeAtomically(this.file, `${JSON.stringify({ formatVersion: 1, releases: this.releases }, null, 2)}\n`);
  }

  /** Does the work as the journal's only writer. A lock whose process was killed is taken over. */
  async exclusively<T>(work: () => Promise<T>): Promise<T> {
    const [lock, path] = [`${this.file}.lock`, displayPath(this.file)];
    const holder = livingProcessIn(lock);
    if (holder) throw new UserError(`Process ${holder} is shipping with ${path}. If it is not, delete ${path}.lock.`);
    try {
      mkdirSync(dirname(lock), { recursive: true });
      if (this.isIgnored) writeFileSync(join(dirname(lock), '.gitignore'), '*\n');
      rmSync(lock, { force: true });
      writeFileSync(lock, String(process.pid), { flag: 'wx' });
    } catch (error) {
      throw new UserError(`${path}: cannot write the journal: ${causeOf(error)}. --journal chooses another place.`);
    }
    try {
      if (JSON.stringify(readReleases(this.file)) === JSON.stringify(this.releases)) return await work();
      throw new UserError(`${path} has changed since the plan was made. Run the command again.`);
    } finally {
      rmSync(lock, { force: true });
    }
  }
}
