import { type Actor, readableSchema } from '../apify/actor.js';
import { Platform } from '../apify/platform.js';
import { isObject, type JsonObject } from '../json/values.js';
import {
  type ApiReply,
  type ApiRequest,
  apiError,
  type Handler,
  type LoopbackServer,
  route,
  serveOnLoopback,
} from './loopback-http.js';
import { type LoopbackRun, type RunActor, runReply, runRoutes, startRun } from './loopback-runs.js';

export interface LoopbackOptions {
  /** By default a run succeeds at once, with no rows. */
  run?: RunActor;
  /** With one, a request that lacks it, or that comes from a web page, is refused. */
  token?: string;
  /** Asked first, so they can watch, add or replace routes. */
  handlers?: Handler[];
}

export interface LoopbackApi extends LoopbackServer {
  runs: ReadonlyMap<string, LoopbackRun>;
}

const invalidInput = (message: string) => apiError(400, 'invalid-input', message);

const refuseStrangers =
  (token: string): Handler =>
  ({ headers }) =>
    headers.origin === undefined && headers.authorization === `Bearer ${token}`
      ? undefined
      : apiError(401, 'token-not-valid', "This API serves only firstcall's own MCP server.");

/** Fills and validates a request's input as the platform does, and goes on only if it is valid. */
function withValidInput(actor: Actor, { body }: ApiRequest, proceed: (input: JsonObject) => ReturnType<Handler>) {
  const sent: unknown = (body.length > 0 ? JSON.parse(body.toString()) : null) ?? {};
  if (!isObject(sent)) return invalidInput('The input JSON must be object.');
  const platform = new Platform(readableSchema(actor.schema));
  const refusal = platform.refusal(sent);
  return refusal ? invalidInput(`Input is not valid: ${refusal}`) : proceed(platform.fill(sent));
}

/** A stand-in for the part of the Apify API that lists and runs Actors. An Actor and its build have the id `user~name`. */
export async function startLoopbackApi(actors: readonly Actor[], options: LoopbackOptions = {}): Promise<LoopbackApi> {
  const { run: runActor = () => ({ status: 'SUCCEEDED', exitCode: 0 }), handlers = [], token } = options;
  const actorsById = new Map(actors.map((actor) => [actor.name.replace('/', '~'), actor]));
  const runs = new Map<string, LoopbackRun>();

  const onActor = (line: string, answer: (actor: Actor, id: string, request: ApiRequest) => ReturnType<Handler>) =>
    route(line, (request, id) => {
      const actor = actorsById.get(id);
      return actor && answer(actor, id, request);
    });
  const buildReply = ({ schema }: Actor, id: string): ApiReply => ({
    body: { data: { id, actId: id, status: 'SUCCEEDED', buildNumber: '0.0.1', actorDefinition: { input: schema } } },
  });

  const server = await serveOnLoopback([
    ...(token === undefined ? [] : [refuseStrangers(token)]),
    ...handlers,
    route('GET /v2/users/me', () => ({ body: { data: { id: 'loopback', username: 'loopback' } } })),
    onActor('GET /v2/actors/:id', ({ name: fullName, description }, id) => {
      const [username, name] = fullName.split('/');
      // Private and someone else's, or the MCP server would cache it from one stand-in to the next.
      return {
        body: { data: { id, userId: 'author', username, name, description, isPublic: false, defaultRunOptions: {} } },
      };
    }),
    onActor('GET /v2/actors/:id/builds/default', buildReply),
    onActor('GET /v2/actor-builds/:id', buildReply),
    onActor('POST /v2/actors/:id/validate-input', (actor, _id, request) =>
      withValidInput(actor, request, () => ({ body: { valid: true } })),
    ),
    onActor('POST /v2/actors/:id/runs', (actor, _id, request) =>
      withValidInput(actor, request, async (input) => {
        const run = startRun(actor, input, request.query, runActor);
        runs.set(run.id, run);
        return { ...(await runReply(run, request)), status: 201 };
      }),
    ),
    ...runRoutes(runs),
  ]);

  return {
    url: server.url,
    runs,
    async close() {
      for (const run of runs.values()) run.abort();
      await server.close();
    },
  };
}
