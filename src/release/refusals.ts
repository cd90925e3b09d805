import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { Actor, ActorVersion } from 'apify-client';
import type { ActorTarget } from '../core/target.js';
import { isObject } from '../json/values.js';
import { isWithin } from '../run/preload/paths.js';
import { listOf, quote } from '../text/words.js';
import type { SourceComparison } from './compare-source.js';
import type { Journal } from './journal.js';

/** As the Apify CLI reads it. */
function isPlainJson(file: string): boolean {
  try {
    return isObject(JSON.parse(readFileSync(file, 'utf8')));
  } catch {
    return false;
  }
}

/** Why `apify push` could not upload this folder as it should. */
export function folderRefusal(
  { source, definition }: ActorTarget,
  folder: string,
  journal: Journal,
): string | undefined {
  const definitionFile = join(folder, '.actor', 'actor.json');
  if (!existsSync(definitionFile)) return 'it has no .actor/actor.json. `apify init` writes one.';
  if (!isPlainJson(definitionFile)) {
    return 'the Apify CLI cannot read its actor.json. Save it as strict JSON, with no comments and no byte order mark.';
  }
  if (existsSync(join(folder, 'apify.json'))) return 'the Apify CLI would rename its old apify.json. Delete that file.';
  const { version = '0.0' } = definition ?? {};
  if (typeof version !== 'string' || !/^\d+\.\d+$/.test(version)) {
    return `the "version" in its actor.json is ${quote(version)}, and must be text with two numbers, such as "0.1".`;
  }
  if (source && !isWithin(source.document.file, folder)) {
    return 'its input schema is outside its folder, and `apify push` uploads only the folder.';
  }
  if (!journal.isIgnored && isWithin(journal.file, realpathSync(folder))) {
    return 'the journal is inside its folder, and would be uploaded. Choose another place with --journal.';
  }
  return undefined;
}

/** A push would cut the link. The CLI keeps large sources in a key-value store, which is no such link. */
export function linkRefusal(version: ActorVersion | undefined): string | undefined {
  const subject = `version ${version?.versionNumber}`;
  if (version?.sourceType === 'GIT_REPO' || version?.sourceType === 'GITHUB_GIST') {
    return `${subject} is linked to Git. Release it through its repository, then run \`firstcall verify\`.`;
  }
  if (version?.sourceType === 'TARBALL' && !version.tarballUrl?.includes('/key-value-stores/')) {
    return `${subject} is built from a ZIP file at an address of its own, which a push would replace.`;
  }
  return undefined;
}

/** A version with no tag may be a draft, or a stale copy. Only its author can say that callers should get it. */
export function takeoverRefusal(version: string, tag: string, liveVersion: string): string | undefined {
  if (version === liveVersion) return undefined;
  return `its actor.json has version ${version} and no "buildTag", and "${tag}" is on version ${liveVersion}. Correct the version, or add "buildTag": "${tag}" to replace it.`;
}

/** Why a push would destroy work that exists only on Apify. */
export function overwriteRefusal({ remoteEdits, remoteEnvFiles }: SourceComparison): string | undefined {
  if (remoteEdits.length > 0) {
    return `Apify holds changes to ${listOf(remoteEdits, Infinity)} that are in no release or commit from here, such as an edit in Apify Console. Fetch them with \`apify pull\` in an empty folder, and merge them. --overwrite replaces them, and keeps a copy beside the journal.`;
  }
  if (remoteEnvFiles.length === 0) return undefined;
  return `a push would remove ${listOf(remoteEnvFiles)}, since env files are never uploaded. Move what the Actor needs to "environmentVariables" in actor.json, then add --overwrite.`;
}

/** What a push changes at once, before any build is verified, and no rollback could bring back. */
export function settingsRefusal({ definition }: ActorTarget, actor: Actor, version?: ActorVersion): string | undefined {
  const wantsStandby = Boolean(definition?.usesStandbyMode);
  if (wantsStandby !== Boolean(actor.actorStandby?.isEnabled)) {
    return `a push would turn Standby ${wantsStandby ? 'on' : 'off'} at once. Make "usesStandbyMode" in actor.json agree with Apify Console.`;
  }
  const declared = definition?.environmentVariables;
  const names = (version?.envVars ?? []).map(({ name = '' }) => name);
  const lost = declared ? names.filter((name) => !isObject(declared) || !Object.hasOwn(declared, name)) : [];
  if (lost.length === 0) return undefined;
  return `a push would delete ${listOf(lost)} from its environment variables. Add them to "environmentVariables" in actor.json, or remove that key.`;
}
