import { relative, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Build } from 'apify-client';
import type { ActorTarget } from '../core/target.js';
import { isObject, jsonIn, own, valueAt, without } from '../json/values.js';
import { isEnvFile } from '../run/preload/paths.js';
import { publishedSchema } from '../sources/published.js';
import { readBackup } from './backup.js';
import {
  areSame,
  changedNames,
  changesBetween,
  type FileChanges,
  type FileHashes,
  hashesOf,
  hashOf,
} from './file-hashes.js';
import { committedHashes } from './git.js';
import type { Inspection, ShipContext } from './inspect.js';
import type { Attempt, Journal } from './journal.js';
import { isPrivateFile, type LocalSource, readLocalSource } from './local-source.js';
import { RemoteActor, versionNumberOf } from './remote-actor.js';
import { filesOf, isAsDeclared, type RemoteSource, remoteSourceFormat } from './remote-source.js';

const ENV_SAMPLE = /\.(example|sample|template)$/i;

type Subject = Pick<Inspection, 'local' | 'folder' | 'actor' | 'build' | 'version'>;

/** The files that a push would upload, beside those on Apify. */
export interface SourceComparison extends LocalSource {
  changes: FileChanges;
  /** The files and variables whose state on Apify is not ours to replace. */
  remoteEdits: string[];
  /** Env files on Apify, which a push removes although the Actor may read them. */
  remoteEnvFiles: string[];
  /** Whether callers get these files. It is `likely` where only the version's source shows it, and no build does. */
  isLive: 'yes' | 'likely' | 'no';
}

export const declaredVariables = ({ definition }: ActorTarget) =>
  isObject(definition?.environmentVariables) ? definition.environmentVariables : {};

const withoutPrivate = (files: FileHashes): FileHashes => new Map([...files].filter(([name]) => !isPrivateFile(name)));

const jsonOf = (content: Buffer | undefined): unknown => jsonIn(new TextDecoder().decode(content));

/** The files that a build was made from, where the journal or Apify has kept them. */
function builtFrom(build: Build, ours: Attempt | undefined, journal: Journal): FileHashes | undefined {
  const { data: snapshot } = remoteSourceFormat.safeParse(valueAt(build, ['actVersion']));
  const pushed = ours && readBackup(journal, ours)?.pushedFiles;
  return pushed ?? (snapshot?.sourceFiles?.length ? hashesOf(filesOf(snapshot)) : undefined);
}

/** Whether a file on Apify holds the build's schema and is otherwise the local one. The plan shows that difference. */
function isPublishedSchema({ local, folder, build }: Subject, name: string, content: Buffer): boolean {
  if (!local.source || relative(folder, local.source.document.file).replaceAll(sep, '/') !== name) return false;
  const { document, at } = local.source;
  const rest = (file: unknown) => (at.length > 0 && isObject(file) ? without(file, String(at[0])) : undefined);
  const remote = jsonOf(content);
  return isDeepStrictEqual([valueAt(remote, at), rest(remote)], [publishedSchema(build), rest(document.value)]);
}

/**
 * The files that a push would touch, and whose content on Apify has no known origin. An origin is a push in the journal,
 * a commit, or, until the journal knows better, the push that made the live build.
 */
function editedFiles(subject: Subject, remote: Map<string, Buffer>, changes: FileChanges, journal: Journal): string[] {
  const { actor, build, version, folder } = subject;
  const attempts = journal.attempts.filter((attempt) => attempt.actorId === actor.id && attempt.version === version);
  const pushes = attempts.flatMap((attempt) => readBackup(journal, attempt)?.pushedFiles ?? []);
  const shipped = attempts.findLast(({ state }) => state === 'shipped');
  const isBuildTrusted = build.meta?.origin !== 'WEB' && (!shipped || shipped.build?.id === build.id);
  const built = isBuildTrusted ? builtFrom(build, shipped, journal) : undefined;
  let committed: Set<string> | undefined;

  const hasOrigin = (name: string) => {
    const content = remote.get(name) as Buffer;
    const hash = hashOf(content);
    if ([built, ...pushes].some((files) => files?.get(name) === hash)) return true;
    if (isBuildTrusted && !built && isPublishedSchema(subject, name, content)) return true;
    committed ??= committedHashes(folder);
    // On Windows, Git stores with LF what is checked out, and pushed, with CRLF.
    const asStored = Buffer.from(content.toString('latin1').replaceAll('\r\n', '\n'), 'latin1');
    return committed.has(hash) || committed.has(hashOf(asStored));
  };
  const deletedOnApify = (name: string) =>
    version === versionNumberOf(build) && built?.has(name) && !pushes.some((files) => !files.has(name));
  const replaced = [...changes.changed, ...changes.removed].filter((name) => !isPrivateFile(name));
  return [...replaced.filter((name) => !hasOrigin(name)), ...changes.added.filter(deletedOnApify)];
}

/** The variables that a push would overwrite, and that the actor.json on Apify did not set. */
function editedVariables(local: ActorTarget, source: RemoteSource | undefined, remote: Map<string, Buffer>): string[] {
  const [declared, pushed] = [declaredVariables(local), jsonOf(remote.get('.actor/actor.json'))];
  return (source?.envVars ?? [])
    .filter((variable) => {
      const value = own(declared, variable.name);
      const isKept = value === undefined || (!variable.isSecret && isAsDeclared(variable, value));
      return !isKept && !isAsDeclared(variable, valueAt(pushed, ['environmentVariables', variable.name]));
    })
    .map(({ name }) => `the variable ${name}`);
}

async function isLive(subject: Subject, files: FileHashes, { client, journal }: ShipContext) {
  const { actor, build, version } = subject;
  if (version !== versionNumberOf(build)) return 'no';
  const ours = journal.attempts.findLast((attempt) => attempt.build?.id === build.id);
  const built = builtFrom(build, ours, journal);
  if (built) return areSame(withoutPrivate(built), files) ? 'yes' : 'no';
  // A later build means that the source may have moved on, unless we put the source back after it.
  const undone = journal.attempts.filter(({ isUploaded }) => isUploaded === false).map((attempt) => attempt.build?.id);
  const later = await new RemoteActor(client, actor.id).buildsAfter(build);
  if (later.some(({ id }) => !undone.includes(id))) return 'no';
  return ours ? 'yes' : 'likely';
}

export async function compareSource(subject: Subject, context: ShipContext): Promise<SourceComparison> {
  const { local, folder, actor, version } = subject;
  const here = readLocalSource(folder, context.configFile);
  const source = await new RemoteActor(context.client, actor.id).source(version);
  const remote = filesOf(source);
  const changes = changesBetween(hashesOf(remote), here.files);
  const remoteEdits = [
    ...editedFiles(subject, remote, changes, context.journal),
    ...editedVariables(local, source, remote),
  ];
  const isSame = changedNames(changes).every(isPrivateFile);
  return {
    ...here,
    changes,
    remoteEdits,
    remoteEnvFiles: changes.removed.filter((name) => isEnvFile(name) && !ENV_SAMPLE.test(name)),
    isLive: isSame ? await isLive(subject, here.files, context) : 'no',
  };
}
