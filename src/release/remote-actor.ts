import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Actor, ActorClient, ActorUpdateOptions, ActorVersion, ApifyClient, Build } from 'apify-client';
import { answerTo } from '../apify/api/errors.js';
import { isFinal } from '../apify/run-status.js';
import { own } from '../json/values.js';
import { UserError } from '../system/errors.js';
import type { BuildRef } from './journal.js';
import { type RemoteSource, remoteSourceFormat, type Variable, zipRecordOf } from './remote-source.js';

const POLL_MS = 1000;
const TAG_WAIT_POLLS = 5;
const RECENT_BUILDS = 20;

export const refOf = ({ id, buildNumber }: Build): BuildRef => ({ id, number: buildNumber });

export const versionNumberOf = ({ buildNumber }: Build): string => buildNumber.replace(/\.\d+$/, '');

export const taggedId = (actor: Actor, tag: string): string | undefined => own(actor.taggedBuilds ?? {}, tag)?.buildId;

export const versionOf = (actor: Actor, number: string): ActorVersion | undefined =>
  actor.versions?.find(({ versionNumber }) => versionNumber === number);

/** All that a release asks of the API about one Actor. Every failure is a UserError. */
export class RemoteActor {
  private readonly actor: ActorClient;

  constructor(
    private readonly client: ApifyClient,
    private readonly id: string,
  ) {
    this.actor = client.actor(id);
  }

  /** Undefined if it was deleted. */
  find(): Promise<Actor | undefined> {
    return answerTo(this.actor.get());
  }

  async read(): Promise<Actor> {
    const actor = await this.find();
    if (actor) return actor;
    throw new UserError(`Apify has no Actor with the id ${this.id}, or this token may not see it.`);
  }

  build(id: string): Promise<Build | undefined> {
    return answerTo(this.client.build(id).get());
  }

  /** The build once it has ended. */
  async endOf({ id, number }: BuildRef, signal: AbortSignal): Promise<Build> {
    for (;;) {
      const build = await this.build(id);
      if (!build) throw new UserError(`Apify no longer has build ${number}.`);
      if (isFinal(build.status)) return build;
      await sleep(POLL_MS, undefined, { signal });
    }
  }

  async abortIfRunning(id: string, ofVersion?: string): Promise<void> {
    const build = await this.build(id);
    if (!build || isFinal(build.status) || (ofVersion !== undefined && versionNumberOf(build) !== ofVersion)) return;
    await answerTo(this.client.build(id).abort());
  }

  private async recentBuilds() {
    return (await answerTo(this.actor.builds().list({ desc: true, limit: RECENT_BUILDS }))).items;
  }

  async buildsAfter({ startedAt }: Build) {
    return (await this.recentBuilds()).filter((build) => build.startedAt > startedAt);
  }

  async abortBuildsSince(version: string, since: Date): Promise<void> {
    for (const build of await this.recentBuilds()) {
      if (!isFinal(build.status) && build.startedAt >= since) await this.abortIfRunning(build.id, version);
    }
  }

  /** A version's files and variables, without the values of secrets. Undefined if there is no such version. */
  async source(version: string): Promise<RemoteSource | undefined> {
    const found = await answerTo(this.actor.version(version).get());
    if (!found) return undefined;
    const { data: source } = remoteSourceFormat.safeParse(found);
    if (!source) throw new UserError(`Apify sent version ${version} in a form that firstcall cannot read.`);
    for (const variable of source.envVars ?? []) if (variable.isSecret) delete variable.value;
    const record = zipRecordOf(source);
    const zip =
      record && (await answerTo(this.client.keyValueStore(record.storeId).getRecord(record.key, { buffer: true })));
    return { ...source, zip: zip?.value.toString('base64') };
  }

  async setSource(version: string, source: RemoteSource): Promise<void> {
    const { sourceType, sourceFiles, tarballUrl, zip } = source;
    const record = zipRecordOf(source);
    if (record && zip !== undefined) {
      const file = { key: record.key, value: Buffer.from(zip, 'base64') as never, contentType: 'application/zip' };
      await answerTo(this.client.keyValueStore(record.storeId).setRecord(file));
    }
    const place = record ? { tarballUrl } : { sourceFiles: sourceFiles ?? [] };
    await answerTo(this.actor.version(version).update({ sourceType, ...place } as ActorVersion));
  }

  /** Changes or removes some of the current variables. */
  async setVariables(version: string, current: Variable[], wanted: Variable[]): Promise<void> {
    if (isDeepStrictEqual(current, wanted)) return;
    const client = this.actor.version(version);
    if (!wanted.some(({ isSecret }) => isSecret)) {
      await answerTo(client.update({ envVars: wanted } as ActorVersion));
      return;
    }
    // A whole list would send the secrets without their values, which Apify does not reveal.
    for (const { name } of current.filter((variable) => !wanted.includes(variable))) {
      const variable = wanted.find((other) => other.name === name);
      if (variable) await answerTo(client.envVar(name).update({ name, value: variable.value ?? '', isSecret: false }));
      else await answerTo(client.envVar(name).delete());
    }
  }

  async logOf({ id }: BuildRef): Promise<string> {
    const log = this.client.log(id);
    return String((await log.get().catch(() => undefined)) ?? '');
  }

  /** Apify applies a tag a moment after the fact. Gives the Actor once it has, or after a few seconds. */
  async onceTagged(tag: string, { id }: BuildRef): Promise<Actor> {
    for (let polls = 0; ; polls++) {
      const actor = await this.read();
      if (taggedId(actor, tag) === id || polls === TAG_WAIT_POLLS) return actor;
      await sleep(POLL_MS);
    }
  }

  /** Other tags stay as they are. */
  async moveTag(tag: string, build: BuildRef): Promise<void> {
    await answerTo(this.actor.update({ taggedBuilds: { [tag]: { buildId: build.id } } }));
    if (taggedId(await this.onceTagged(tag, build), tag) === build.id) return;
    throw new UserError(`Apify took the request, and did not move "${tag}" to build ${build.number}.`);
  }

  // The client's types lack the null that removes a tag, and the partial update of a version. The CLI sends both.

  async removeTag(tag: string): Promise<void> {
    await answerTo(this.actor.update({ taggedBuilds: { [tag]: null } } as unknown as ActorUpdateOptions));
  }

  async setVersionTag(version: string, buildTag: string | null): Promise<void> {
    await answerTo(this.actor.version(version).update({ buildTag } as ActorVersion));
  }
}
