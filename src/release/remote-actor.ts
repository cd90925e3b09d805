import { setTimeout as sleep } from 'node:timers/promises';
import type { Actor, ActorClient, ActorUpdateOptions, ActorVersion, ApifyClient, Build } from 'apify-client';
import { answerTo } from '../apify/api/errors.js';
import { own } from '../json/values.js';
import { UserError } from '../system/errors.js';
import type { BuildRef } from './journal.js';

const POLL_MS = 1000;
const TAG_WAIT_POLLS = 5;
const RECENT_BUILDS = 20;

export const hasEnded = ({ status }: Pick<Build, 'status'>): boolean =>
  ['SUCCEEDED', 'FAILED', 'TIMED-OUT', 'ABORTED'].includes(status);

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
      if (hasEnded(build)) return build;
      await sleep(POLL_MS, undefined, { signal });
    }
  }

  async startBuild(version: string, tag: string): Promise<BuildRef> {
    return refOf(await answerTo(this.actor.build(version, { tag, useCache: true })));
  }

  async abortIfRunning(id: string, ofVersion?: string): Promise<void> {
    const build = await this.build(id);
    if (!build || hasEnded(build) || (ofVersion !== undefined && versionNumberOf(build) !== ofVersion)) return;
    await answerTo(this.client.build(id).abort());
  }

  async abortBuildsSince(version: string, since: Date): Promise<void> {
    const { items } = await answerTo(this.actor.builds().list({ desc: true, limit: RECENT_BUILDS }));
    for (const build of items) {
      if (!hasEnded(build) && build.startedAt >= since) await this.abortIfRunning(build.id, version);
    }
  }

  /** With its source files. */
  version(number: string): Promise<ActorVersion | undefined> {
    return answerTo(this.actor.version(number).get());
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
