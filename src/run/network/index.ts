import { join } from 'node:path';
import type { Upstream } from '../../core/run.js';
import { madeUpAnswer } from '../../core/upstream.js';
import type { GatewayHandlers } from './gateway.js';
import { forward, type HttpRequest, type HttpResponse } from './messages.js';

export const NETWORK_MODES = ['off', 'live', 'record', 'replay'] as const;
export type NetworkMode = (typeof NETWORK_MODES)[number];

const RECORDING_FILE = 'firstcall.recording.json';

/** Where one run's requests go. */
export type Route =
  | { kind: 'held' }
  | {
      kind: 'made-up' | 'live' | 'recorded' | 'replayed';
      answer: GatewayHandlers['answer'];
      /** The requests that the recording has no answer to. */
      unanswered?: string[];
    };

export interface RouteOptions {
  /** Names the run in a recording. */
  call: string;
  /** They are left out of a recording. */
  secrets: readonly string[];
  upstream?: Upstream;
}

/** How an Actor's runs meet the network. */
export interface Network {
  routeFor(options: RouteOptions): Route;
  /** Saves any recording, and says what became of it. */
  close?(worked: boolean): string;
}

export const reachesNetwork = ({ kind }: Route): boolean => kind === 'live' || kind === 'recorded';

function madeUpResponse(upstream: Upstream, { headers }: HttpRequest): HttpResponse | undefined {
  const answer = madeUpAnswer(upstream, headers.accept);
  return (
    answer && { status: answer.status, headers: { 'content-type': answer.contentType }, body: Buffer.from(answer.body) }
  );
}

const madeUpRoute = (upstream: Upstream): Route => ({
  kind: 'made-up',
  answer: async (request) => madeUpResponse(upstream, request),
});

async function recordingNetwork(file: string): Promise<Network> {
  const recorder = new (await import('./recorder.js')).Recorder(file);
  return {
    routeFor({ call, secrets, upstream }) {
      if (upstream) return madeUpRoute(upstream);
      return {
        kind: 'recorded',
        async answer(request, signal) {
          const response = await forward(request, signal);
          if (!signal.aborted) recorder.add({ call, request, response }, secrets);
          return response;
        },
      };
    },
    close: (worked) => (worked ? recorder.save() : 'nothing was recorded'),
  };
}

async function replayingNetwork(file: string): Promise<Network> {
  const { loadPlayer, withListsEmptied } = await import('./player.js');
  const playerFor = loadPlayer(file);
  return {
    routeFor({ call, secrets, upstream }) {
      const play = playerFor(call, secrets);
      if (upstream === 'empty-list' || upstream === 'empty-object')
        return {
          kind: 'made-up',
          answer: async (request) => withListsEmptied(play(request)?.response) ?? madeUpResponse(upstream, request),
        };
      if (upstream) return madeUpRoute(upstream);
      const unanswered: string[] = [];
      return {
        kind: 'replayed',
        unanswered,
        async answer(request) {
          const played = play(request);
          if (!played) unanswered.push(`${request.method} ${request.url}`);
          return played?.response;
        },
      };
    },
  };
}

/** Throws Undetermined or a FileError for a recording that cannot be replayed. */
export async function openNetwork(mode: NetworkMode, actorFolder: string): Promise<Network> {
  if (mode === 'record') return recordingNetwork(join(actorFolder, RECORDING_FILE));
  if (mode === 'replay') return replayingNetwork(join(actorFolder, RECORDING_FILE));
  const usual: Route = mode === 'live' ? { kind: 'live', answer: forward } : { kind: 'held' };
  return { routeFor: ({ upstream }) => (upstream ? madeUpRoute(upstream) : usual) };
}
