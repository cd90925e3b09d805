import { appendFileSync, realpathSync } from 'node:fs';
import type { RunFacts } from '../../core/run.js';
import type { JsonObject } from '../../json/values.js';
import { causeOf, Undetermined } from '../../system/errors.js';
import { startGateway } from '../network/gateway.js';
import { type Route, reachesNetwork } from '../network/index.js';
import { Traffic } from '../network/traffic.js';
import type { HookSettings, Note } from '../preload/protocol.js';
import { compile } from './compile.js';
import { environmentFor, type Variables } from './environment.js';
import { factsOf } from './facts.js';
import { gapInIsolation } from './isolation.js';
import type { Launch } from './launch.js';
import { type Exit, runToEnd } from './process.js';
import type { Project } from './project.js';
import { createWorkspace } from './workspace.js';

const EXIT_AFTER_ERROR = /\b(finally|catch)\b[\s\S]{0,600}?\b(exit|fail)\(/;

/** What all the runs of an Actor share. */
export interface RunSetup {
  launch: Launch;
  project: Project;
  prices: ReadonlyMap<string, number>;
  timeoutSecs: number;
  isExact?: boolean;
  onNotice(line: string): void;
}

interface OneRun {
  input: JsonObject;
  route: Route;
  isOutage: boolean;
  variables: Variables;
  signal?: AbortSignal;
}

function cannotStart(error: NodeJS.ErrnoException): never {
  const cause = error.code === 'ERR_INVALID_ARG_VALUE' ? 'it, or a variable, holds a null character' : causeOf(error);
  throw new Undetermined({ code: 'cannot-start', data: { cause } });
}

/** Runs an Actor's code once, in a copy of its project. Throws Undetermined if it cannot be started. */
export async function runOnce(
  setup: RunSetup,
  { input, route, isOutage, variables, signal }: OneRun,
): Promise<RunFacts> {
  const { launch, project, prices, timeoutSecs, isExact } = setup;
  const workspace = createWorkspace(project, realpathSync(launch.start.folder), input);
  const note: Note = (event) => appendFileSync(workspace.eventsFile, `${JSON.stringify(event)}\n`);
  const traffic = new Traffic(route, (request) => note({ kind: 'request', ...request }));
  const cutsNetwork = !reachesNetwork(route);

  async function execute(command: string): Promise<Exit> {
    const gateway = await startGateway(workspace.socketPath, traffic).catch(cannotStart);
    const hook: HookSettings = {
      eventsFile: workspace.eventsFile,
      isLive: route.kind === 'live',
      gatewayPath: workspace.socketPath,
      gatewayPort: gateway.port,
      allowsLocalSockets: !cutsNetwork,
      stopsAtRequest: route.kind === 'held',
      skipsWaits: route.kind === 'made-up',
      workspace: workspace.root,
      readOnly: workspace.readOnly,
      watchesThrows: launch.sources.some(({ text }) => EXIT_AFTER_ERROR.test(text)),
    };
    const env = environmentFor({ launch, workspace, hook, variables });
    return runToEnd({ command, cutsNetwork, env, workspace, timeoutSecs, signal, stopSignal: traffic.stopSignal })
      .catch(cannotStart)
      .finally(gateway.close);
  }

  try {
    const command = launch.command ?? (await compile(launch.start, workspace));
    if (typeof command !== 'string') note(command);
    const exit: Exit = typeof command === 'string' ? await execute(command) : { status: 'FAILED', exitCode: 1 };
    const gap = gapInIsolation(workspace, cutsNetwork);
    if (gap) setup.onNotice(gap);
    return factsOf({ exit, workspace, route, traffic, prices, isOutage, isExact, baseImage: launch.start.baseImage });
  } finally {
    workspace.remove();
  }
}
