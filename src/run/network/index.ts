import { join } from 'node:path';
import { Undetermined } from '../../system/errors.js';
import type { PreloadOrders } from '../preload/protocol.js';
import { type Gateway, startPlainGateway, type Traffic } from './gateway.js';
import { canIsolate } from './isolation.js';
import type { SeenExchange } from './recording.js';

export const NETWORK_MODES = ['off', 'live', 'record', 'replay'] as const;
export type NetworkMode = (typeof NETWORK_MODES)[number];

const RECORDING_FILE = 'firstcall.recording.json';

/** One run's way out. */
interface Opening {
  /** The run's temporary folder. */
  folder: string;
  call: string;
  secrets: readonly string[];
  traffic: Traffic;
}

/** How an Actor's runs meet the network. */
export interface Network {
  mode: NetworkMode;
  connections: PreloadOrders['connections'];
  /** Whether the kernel keeps the run from the network too. */
  isIsolated?: boolean;
  open(opening: Opening): Promise<Gateway>;
  /** Writes what was recorded, and gives the file. */
  save?(): string;
}

/** `unwatchable` names what makes connections that the preload does not see, if the Actor has any such thing. */
export const canCutOff = (unwatchable: string | undefined): boolean => !unwatchable || canIsolate();

export const networkOff = (): Network => ({
  mode: 'off',
  connections: 'refuse',
  isIsolated: canIsolate(),
  open: ({ traffic }) => startPlainGateway(false, traffic),
});

async function recordingNetwork(file: string): Promise<Network> {
  const [{ startRecorder }, { saveRecording }] = await Promise.all([
    import('./interceptor.js'),
    import('./recording.js'),
  ]);
  const seen: SeenExchange[] = [];
  const allSecrets: string[] = [];
  return {
    mode: 'record',
    connections: 'redirect',
    open({ folder, call, secrets, traffic }) {
      allSecrets.push(...secrets);
      return startRecorder(folder, traffic, (request, response) => seen.push({ call, request, response }));
    },
    save() {
      saveRecording(file, seen, allSecrets);
      return file;
    },
  };
}

async function replayingNetwork(file: string): Promise<Network> {
  const playerFor = (await import('./recording.js')).loadRecording(file);
  const { startReplayer } = await import('./interceptor.js');
  return {
    mode: 'replay',
    connections: 'redirect',
    isIsolated: canIsolate(),
    open: ({ folder, call, secrets, traffic }) => startReplayer(folder, traffic, playerFor(call, secrets)),
  };
}

/** Throws Undetermined for a mode that this Actor, on this machine, would leak out of. */
export async function networkFor(mode: NetworkMode, actorFolder: string, unwatchable?: string): Promise<Network> {
  if (mode === 'live') return { mode, connections: 'allow', open: ({ traffic }) => startPlainGateway(true, traffic) };
  if (mode === 'off' && canCutOff(unwatchable)) return networkOff();
  if (unwatchable) {
    const obstacle =
      mode === 'off'
        ? `the network cannot be cut off from ${unwatchable} on this machine, which lacks \`unshare -rn\``
        : `--network ${mode} cannot see the traffic of ${unwatchable}`;
    throw new Undetermined(`it was not run, because ${obstacle}; --network live runs it with the network on`);
  }
  return (mode === 'record' ? recordingNetwork : replayingNetwork)(join(actorFolder, RECORDING_FILE));
}
