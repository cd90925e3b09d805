import { posix } from 'node:path';
import { unzipSync } from 'fflate';
import { onTestFinished } from 'vitest';
import { apiError, route, serveOnLoopback } from '../../src/run/loopback-http.js';

export const TOKEN = 'apify_api_TESTONLY0123456789abcdefghijklmnop';

export const PROXY_PASSWORD = 'apify_proxy_TESTONLY0123456789';

const LONG_AGO = '2020-01-01T00:00:00.000Z';
const data = (value, status = 200) => value && { status, body: { data: value } };
const bodyOf = ({ body }) => JSON.parse(body.toString());

/** Apify never reveals the value of a secret. */
const revealed = (version) =>
  version && {
    ...version,
    envVars: version.envVars?.map((one) => (one.isSecret ? { ...one, value: undefined } : one)),
  };

function schemaIn(files) {
  const read = (name) => JSON.parse(files[name].replace(/^\uFEFF/, ''));
  const { input } = read('.actor/actor.json');
  return typeof input === 'string' ? read(posix.join('.actor', input)) : input;
}

/** The part of Apify that keeps versions, builds and tags, as its API reference describes it. */
class Platform {
  url = '';
  actors = [];
  builds = [];
  /** Every request, as `METHOD /path`. */
  requests = [];
  /** Every time a tag was put on a build. */
  moves = [];
  /** The records of its one key-value store. */
  records = new Map();
  pageSize = 1000;
  /** Asked before any route. It may answer, wait, or just watch. */
  intercept = (_request) => undefined;
  /** What becomes of a build each time it is read: fields to change, such as its status. */
  outcome = (_build) => ({});

  publish(fullName, schema, { version = {}, build = {}, ...fields } = {}) {
    const [username, name] = fullName.includes('/') ? fullName.split('/') : ['ada', fullName];
    const actor = {
      id: `actor${this.actors.length + 1}`,
      username,
      name,
      isPublic: true,
      modifiedAt: LONG_AGO,
      defaultRunOptions: { build: 'latest' },
      versions: [{ versionNumber: '0.1', buildTag: 'latest', sourceType: 'SOURCE_FILES', sourceFiles: [], ...version }],
      taggedBuilds: {},
      ...fields,
    };
    this.actors.push(actor);
    const first = Object.assign(
      this.addBuild(actor, '0.1', schema),
      { status: 'SUCCEEDED', startedAt: LONG_AGO },
      build,
    );
    actor.taggedBuilds.latest = { buildId: first.id, buildNumber: first.buildNumber };
    return actor;
  }

  actor(key) {
    const wanted = (/[~/]/.test(key) ? key.replace('/', '~') : `ada~${key}`).toLowerCase();
    return this.actors.find(({ id, username, name }) => id === key || `${username}~${name}`.toLowerCase() === wanted);
  }

  /** Build numbers by tag. */
  tags(name) {
    return Object.fromEntries(Object.entries(this.actor(name).taggedBuilds).map(([tag, to]) => [tag, to.buildNumber]));
  }

  /** The text of each file in the newest version, by name. */
  files(name) {
    const { sourceType, sourceFiles, tarballUrl } = this.actor(name).versions.at(-1);
    if (sourceType !== 'TARBALL') return Object.fromEntries(sourceFiles.map((file) => [file.name, file.content]));
    const zip = unzipSync(this.records.get(posix.basename(new URL(tarballUrl).pathname)));
    return Object.fromEntries(Object.entries(zip).map(([file, bytes]) => [file, Buffer.from(bytes).toString()]));
  }

  /** Saves files as Apify Console does. Undefined deletes one. */
  edit(name, files) {
    this.actor(name).versions.at(-1).sourceFiles = Object.entries({ ...this.files(name), ...files })
      .filter(([, content]) => content !== undefined)
      .map(([file, content]) => ({ name: file, format: 'TEXT', content }));
  }

  get writes() {
    return this.requests.filter((line) => !line.startsWith('GET '));
  }

  addBuild(actor, version, input, tag = undefined) {
    const earlier = this.builds.filter(
      (build) => build.actId === actor.id && build.buildNumber.startsWith(`${version}.`),
    );
    const build = {
      id: `build${this.builds.length + 1}`,
      actId: actor.id,
      buildNumber: `${version}.${earlier.length + 1}`,
      status: 'RUNNING',
      startedAt: new Date().toISOString(),
      actorDefinition: { input },
      tag,
    };
    this.builds.push(build);
    return build;
  }

  tag(actor, tag, { id: buildId, buildNumber }) {
    actor.taggedBuilds[tag] = { buildId, buildNumber };
    this.moves.push({ name: actor.name, tag, buildNumber, afterRequests: this.requests.length });
  }

  advance(build) {
    if (build?.status !== 'RUNNING') return build;
    Object.assign(build, { status: 'SUCCEEDED' }, this.outcome(build));
    if (build.status === 'SUCCEEDED' && build.tag) this.tag(this.actor(build.actId), build.tag, build);
    return build;
  }

  page(items, { query }) {
    const offset = Number(query.get('offset') ?? 0);
    const shown = items.slice(offset, offset + this.pageSize);
    return data({ total: items.length, offset, limit: this.pageSize, count: shown.length, items: shown });
  }

  handlers() {
    const isOwner = ({ headers }) => headers.authorization === `Bearer ${TOKEN}`;
    const buildWith = (id) => this.builds.find((build) => build.id === id);
    const versionOf = (actor, number) => actor.versions.find(({ versionNumber }) => versionNumber === number);
    const onActor = (line, answer) =>
      route(line, (request, key, ...parts) => {
        const actor = this.actor(key);
        if (!actor || !(actor.isPublic || isOwner(request))) return undefined;
        if (request.method !== 'GET') actor.modifiedAt = new Date().toISOString();
        return answer(actor, request, ...parts);
      });

    return [
      (request) => {
        this.requests.push(`${request.method} ${request.path}`);
        return this.intercept(request);
      },
      (request) => {
        const isAllowed = isOwner(request) || (!request.headers.authorization && request.method === 'GET');
        return isAllowed ? undefined : apiError(401, 'user-or-token-not-found', 'The token is not valid.');
      },
      route('GET /v2/users/me', () => data({ id: 'user1', username: 'ada', proxy: { password: PROXY_PASSWORD } })),
      route('GET /v2/actors', (request) =>
        this.page(
          this.actors.filter(({ username }) => username === 'ada'),
          request,
        ),
      ),
      route('GET /v2/store', (request) => {
        const listed = this.actors.filter(
          (actor) => actor.isPublic && actor.username === request.query.get('username'),
        );
        return this.page(listed, request);
      }),
      onActor('GET /v2/actors/:id', (actor) => data(actor)),
      onActor('PUT /v2/actors/:id', (actor, request) => {
        const { taggedBuilds = {}, ...fields } = bodyOf(request);
        for (const [tag, to] of Object.entries(taggedBuilds)) {
          if (to) this.tag(actor, tag, buildWith(to.buildId));
          else delete actor.taggedBuilds[tag];
        }
        return data(Object.assign(actor, fields));
      }),
      onActor('GET /v2/actors/:id/versions/:number', (actor, _request, number) =>
        data(revealed(versionOf(actor, number))),
      ),
      onActor('PUT /v2/actors/:id/versions/:number/env-vars/:name', (actor, request, number, name) =>
        data(
          Object.assign(
            versionOf(actor, number).envVars.find((one) => one.name === name),
            bodyOf(request),
          ),
        ),
      ),
      onActor('DELETE /v2/actors/:id/versions/:number/env-vars/:name', (actor, _request, number, name) => {
        const version = versionOf(actor, number);
        version.envVars = version.envVars.filter((one) => one.name !== name);
        return data({});
      }),
      onActor('PUT /v2/actors/:id/versions/:number', (actor, request, number) =>
        data(Object.assign(versionOf(actor, number), bodyOf(request))),
      ),
      onActor('POST /v2/actors/:id/versions', (actor, request) => {
        actor.versions.push(bodyOf(request));
        return data(actor.versions.at(-1), 201);
      }),
      onActor(
        'GET /v2/actors/:id/builds/default',
        (actor) =>
          data(buildWith(actor.taggedBuilds[actor.defaultRunOptions.build]?.buildId)) ??
          apiError(403, 'unknown-build-tag', 'No such build.'),
      ),
      onActor('GET /v2/actors/:id/builds', (actor, request) =>
        this.page(this.builds.filter(({ actId }) => actId === actor.id).reverse(), request),
      ),
      onActor('POST /v2/actors/:id/builds', (actor, { query }) => {
        const { versionNumber, buildTag } = versionOf(actor, query.get('version'));
        return data(
          this.addBuild(actor, versionNumber, schemaIn(this.files(actor.id)), query.get('tag') ?? buildTag),
          201,
        );
      }),
      route('GET /v2/actor-builds/:id', (_request, id) => data(this.advance(buildWith(id)))),
      route('POST /v2/actor-builds/:id/abort', (_request, id) =>
        data(Object.assign(buildWith(id), { status: 'ABORTED' })),
      ),
      route('POST /v2/key-value-stores', () => data({ id: 'store' })),
      route('PUT /v2/key-value-stores/store/records/:key', ({ body }, key) => this.records.set(key, body) && data({})),
      route('GET /v2/key-value-stores/store/records/:key', (_request, key) => ({
        headers: { 'content-type': 'application/zip' },
        body: this.records.get(key),
      })),
      route('GET /v2/logs/:id', (_request, id) => ({
        headers: { 'content-type': 'text/plain' },
        body: Buffer.from(buildWith(id).log ?? 'Building.\n'),
      })),
    ];
  }
}

/** A platform for one test, where TOKEN belongs to the user `ada`. */
export async function startPlatform() {
  const platform = new Platform();
  const api = await serveOnLoopback(platform.handlers());
  onTestFinished(() => api.close());
  platform.url = api.url;
  return platform;
}
