import type { Charge, CodeRunner } from '../../core/run.js';
import type { ActorTarget } from '../../core/target.js';
import { asDoubt } from '../../doubts/index.js';
import type { JsonObject } from '../../json/values.js';
import { redactor } from '../../secrets/redact.js';
import { causeOf, Undetermined } from '../../system/errors.js';
import { relay, type Traffic } from '../network/gateway.js';
import { type Network, type NetworkMode, networkFor, networkOff } from '../network/index.js';
import { triedToConnect } from '../network/isolation.js';
import { pricesIn } from './declarations.js';
import { declaredVariables, environmentFor, refuseUnsafe, type Variables } from './environment.js';
import { findLaunch, type Launch } from './launch.js';
import { originalOf } from './mirror.js';
import { obstacleTo } from './obstacle.js';
import { type Exit, runToEnd } from './process.js';
import { hasRecords, readCharges, readEvents, readItems, readLog, statusMessageIn } from './results.js';
import { secretValues } from './secrets.js';
import { createWorkspace } from './workspace.js';

export const DEFAULT_TIMEOUT_SECS = 60;
const UNSEEN_ADDRESS = 'an address that firstcall cannot see';

export interface RunnerOptions {
  /** Off by default. */
  network?: NetworkMode;
  /** A shell command, in place of the one that Apify would use. */
  command?: string;
  /** Added to the allow-listed environment. All but short, plainly named ones are treated as secrets. */
  env?: Variables;
  timeoutSecs?: number;
}

export interface RunOptions {
  signal?: AbortSignal;
  /** Names the run in a recording. */
  call?: string;
  isUpstreamDown?: boolean;
}

/** A finished run. Its rows and log are as the Actor wrote them, so they may hold any of `secrets`. */
export interface LocalRun extends Pick<Exit, 'status' | 'exitCode'> {
  statusMessage?: string;
  rows: unknown[];
  charges: Charge[];
  log: string;
  /** An error that was on its way out when the process ended. */
  thrown?: string;
  /** What kept it from going as it would on the platform, such as a missing build or the network being off. */
  obstacle?: string;
  reachedUpstream: boolean;
  /** Whether it tried a connection that was refused. */
  wasCutOff: boolean;
  /** Whether it saved anything in its key-value store. */
  hasRecords: boolean;
  secrets: string[];
}

export interface Runner {
  launch: Launch;
  network: Network;
  /** `input` goes to the Actor as it is, so fill in its defaults first. */
  run(input: JsonObject, options?: RunOptions): Promise<LocalRun>;
}

/** Works out how an Actor is run. Throws Undetermined if it cannot be, and a FileError for a broken file. */
export async function prepareRunner(target: ActorTarget, options: RunnerOptions = {}): Promise<Runner> {
  const { folder, definition } = target;
  const { env: named = {}, timeoutSecs = DEFAULT_TIMEOUT_SECS } = options;
  refuseUnsafe(named);
  if (folder === undefined)
    throw new Undetermined('its code is not on this machine; name the folder that holds .actor');
  const launch = findLaunch(folder, options.command);
  const usualNetwork = await networkFor(options.network ?? 'off', folder, launch.unwatchable);
  const variables = { ...declaredVariables(definition), ...named };
  const prices = pricesIn(folder);
  const original = originalOf(folder, definition);

  const run: Runner['run'] = async (input, { signal, call = 'call', isUpstreamDown } = {}) => {
    const network = isUpstreamDown ? networkOff() : usualNetwork;
    const secrets = secretValues(target.actor, input, named);
    const traffic: Traffic = { reached: new Set(), refused: new Set() };
    const workspace = createWorkspace(original, input);
    const closers: (() => Promise<void>)[] = [];
    try {
      const gateway = await network.open({ folder: workspace.root, call, secrets, traffic });
      closers.push(gateway.close, await relay(workspace.socketPath, gateway.port));
      const orders = {
        connections: network.connections,
        gatewayPort: gateway.port,
        gatewayPath: workspace.socketPath,
        eventsFile: workspace.eventsFile,
        watchesThrows: launch.exitsInFinally,
      };
      const env = environmentFor({ launch, workspace, gateway, orders, variables });
      const exit = await runToEnd({
        command: launch.command,
        isIsolated: network.isIsolated,
        env,
        workspace,
        timeoutSecs,
        signal,
      }).catch((error) => {
        throw new Undetermined(
          `its command cannot be started: ${error.code === 'ERR_INVALID_ARG_VALUE' ? 'it, or a variable, holds a null character' : causeOf(error)}`,
        );
      });

      const rows = exit.excess ? [] : readItems(workspace);
      const log = readLog(workspace);
      let thrown: string | undefined;
      for (const event of readEvents(workspace)) {
        if (event.kind === 'connect')
          (network.connections === 'refuse' ? traffic.refused : traffic.reached).add(event.host);
        // An error that may have been caught counts only if nothing came of the run.
        else if (event.isUncaught || !(launch.catches || event.passesLibrary) || rows.length === 0)
          thrown = event.error;
      }
      if (traffic.refused.size === 0 && triedToConnect(workspace.countersFile)) traffic.refused.add(UNSEEN_ADDRESS);
      return {
        status: exit.status,
        exitCode: exit.exitCode,
        statusMessage: statusMessageIn(log),
        rows,
        charges: readCharges(workspace, prices, rows.length),
        log,
        thrown,
        obstacle: redactor(secrets)(obstacleTo(exit, log, traffic, isUpstreamDown ? 'down' : network.mode)),
        reachedUpstream: traffic.reached.size > 0,
        wasCutOff: traffic.refused.size > 0,
        hasRecords: hasRecords(workspace),
        secrets,
      };
    } finally {
      await Promise.all(closers.map((close) => close()));
      workspace.remove();
    }
  };
  return { launch, network: usualNetwork, run };
}

export async function openRunner(target: ActorTarget, options: RunnerOptions = {}): Promise<CodeRunner> {
  const runner = await prepareRunner(target, options);
  return {
    sources: [],
    upstreams: ['down'],
    secrets: Object.values(options.env ?? {}),
    async run(input, { upstream, call, signal } = {}) {
      const isUpstreamDown = upstream === 'down';
      const { thrown, obstacle, wasCutOff, ...run } = await runner.run(input, { call, signal, isUpstreamDown });
      return {
        ...run,
        thrown: thrown === undefined ? undefined : { name: 'Error', message: thrown },
        isUpstreamMadeUp: wasCutOff,
        doubt: obstacle === undefined ? undefined : asDoubt(obstacle),
      };
    },
    close: async (worked) => (worked && runner.network.save ? `recorded ${runner.network.save()}` : undefined),
  };
}
