import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { jsonIn, own } from '../json/values.js';
import { causeOf, UserError } from '../system/errors.js';
import { displayPath } from '../system/paths.js';
import { writeAtomically } from '../system/write-file.js';
import { areSame, hashesOf } from './file-hashes.js';
import type { Attempt, Journal } from './journal.js';
import type { RemoteActor } from './remote-actor.js';
import { filesOf, isAsDeclared, type RemoteSource, remoteSourceFormat, type Variable } from './remote-source.js';

const backupFormat = z.strictObject({
  formatVersion: z.literal(1),
  /** Absent if the push created the version. */
  before: remoteSourceFormat.optional(),
  pushedFiles: z.array(z.tuple([z.string(), z.string()])).transform((entries) => new Map(entries)),
  /** As actor.json has them, so without the values of secrets. */
  pushedVariables: z.record(z.string(), z.unknown()),
});

export type Backup = z.output<typeof backupFormat>;

export const backupFile = (journal: Journal, { candidateTag }: Attempt): string =>
  join(`${journal.file}.backups`, `${candidateTag}.json`);

/** The source on Apify may hold keys, so the folder is closed to other users and to Git. */
export function saveBackup(
  journal: Journal,
  attempt: Attempt,
  backup: Omit<z.input<typeof backupFormat>, 'formatVersion'>,
): void {
  const file = backupFile(journal, attempt);
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new UserError(`${displayPath(file)}: cannot write the backup: ${causeOf(error)}.`);
  }
  writeAtomically(join(dirname(file), '.gitignore'), '*\n');
  writeAtomically(file, `${JSON.stringify({ formatVersion: 1, ...backup }, null, 2)}\n`);
}

/** Undefined for a journal that was kept without its backups. */
export function readBackup(journal: Journal, attempt: Attempt): Backup | undefined {
  const file = backupFile(journal, attempt);
  if (!existsSync(file)) return undefined;
  // A source may be larger than the limit on files that users write, so this is not read as a document.
  const { data } = backupFormat.safeParse(jsonIn(new TextDecoder().decode(readFileSync(file))));
  if (data) return data;
  throw new UserError(`${displayPath(file)} is not a backup that firstcall wrote. Move it away to go on without it.`);
}

/** Undoes what the push did to each variable, unless it was changed again since or its old value was a secret. */
function restoredVariables(current: Variable[], saved: Variable[], pushed: Backup['pushedVariables']): Variable[] {
  return current.flatMap((variable) => {
    const old = saved.find(({ name }) => name === variable.name);
    return old?.isSecret || !isAsDeclared(variable, own(pushed, variable.name)) ? variable : (old ?? []);
  });
}

/** Whether the version holds nothing but files of this push, so that replacing them destroys nobody's work. */
function holdsOnlyPushed(current: RemoteSource, { pushedFiles }: Backup): boolean {
  return [...hashesOf(filesOf(current))].every(([name, hash]) => pushedFiles.get(name) === hash);
}

/** Puts back the source and variables that a push replaced. It can be repeated if it is cut short. */
export async function restoreSource(attempt: Attempt, remote: RemoteActor, journal: Journal): Promise<void> {
  const backup = readBackup(journal, attempt);
  const current = backup?.before && (await remote.source(attempt.version));
  if (!backup?.before || !current) return;
  const { before, pushedVariables } = backup;
  const isBack = areSame(hashesOf(filesOf(current)), hashesOf(filesOf(before)));
  if (!isBack && !holdsOnlyPushed(current, backup)) return;
  if (!isBack) await remote.setSource(attempt.version, before);
  const variables = current.envVars ?? [];
  const wanted = restoredVariables(variables, before.envVars ?? [], pushedVariables);
  await remote.setVariables(attempt.version, variables, wanted);
  attempt.isUploaded &&= false;
}
