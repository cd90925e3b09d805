// What the pool's threads do for the dry run.
import { sep } from 'node:path';
import type { RunFacts, SourceFile } from '../../core/run.js';
import type { Doubt } from '../../doubts/index.js';
import { Undetermined } from '../../system/errors.js';
import { displayPath } from '../../system/paths.js';
import type { Call } from '../protocol.js';
import { Repository } from './repository.js';
import { forget } from './sandbox.js';
import { type ActorCode, Session } from './session.js';

const sessions = new Map<number, Session>();

const ownFiles = ({ files }: Repository) => [...files].filter((file) => !file.includes(`${sep}node_modules${sep}`));

export async function openActor(
  code: ActorCode,
): Promise<{ files: string[] } & ({ sources: SourceFile[] } | { doubt: Doubt })> {
  const repository = new Repository(code.folder);
  try {
    const session = await Session.open(code, repository);
    sessions.set(code.id, session);
    const sources = [...session.bundle.sources].map(([file, text]) => ({ file: displayPath(file), text }));
    return { sources, files: ownFiles(repository) };
  } catch (error) {
    if (error instanceof Undetermined) return { doubt: error.doubt, files: ownFiles(repository) };
    throw error;
  }
}

export async function runActor({ code, call }: { code: ActorCode; call: Call }): Promise<RunFacts> {
  // Another Actor may have cost the worker in which this one was opened.
  const session = sessions.get(code.id) ?? (await Session.open(code, new Repository(code.folder)));
  sessions.set(code.id, session);
  return session.run(call);
}

/** Gives the files that were read, which now include the data files. */
export function closeActor(id: number): string[] | undefined {
  const session = sessions.get(id);
  sessions.delete(id);
  forget(`${id}:`);
  return session && ownFiles(session.repository);
}
