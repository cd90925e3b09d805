import { realpathSync } from 'node:fs';
import { readableSchema } from '../../apify/actor.js';
import { settingsFor } from '../../config/settings.js';
import { type CodeRunner, type RunFacts, UPSTREAMS, type Upstream } from '../../core/run.js';
import type { Config } from '../../core/settings.js';
import type { ActorTarget } from '../../core/target.js';
import type { Doubt } from '../../doubts/index.js';
import { secretsInSource, secretsInVariables } from '../../secrets/find.js';
import { secretsOfTarget } from '../../secrets/report.js';
import { secretsInInput } from '../../secrets/schema.js';
import { Undetermined } from '../../system/errors.js';
import { type NetworkMode, openNetwork } from '../network/index.js';
import { pricesIn } from './declarations.js';
import { declaredVariables, refuseUnsafe, type Variables } from './environment.js';
import { canIsolate } from './isolation.js';
import { findLaunch, type Launch } from './launch.js';
import { projectOf } from './project.js';
import { type RunSetup, runOnce } from './run-once.js';
import { StandInVariables } from './stand-in-variables.js';

export const DEFAULT_TIMEOUT_SECS = 60;

export interface RunnerOptions {
  /** Off by default. */
  network?: NetworkMode;
  /** A shell command, in place of the one that Apify would use. */
  command?: string;
  /** Added to the allow-listed environment. */
  env?: Variables;
  timeoutSecs?: number;
  /** It may give each Actor a command and variables. The options above win over it. */
  config?: Config;
  /** Whether an integer in a row that a number would round is read as a bigint. */
  exact?: boolean;
  /** Is told what this machine cannot hold back. Without it, `close` gives that. */
  onNotice?(line: string): void;
}

/** Throws Undetermined for a mode that this Actor, on this machine, would leak out of. */
function refuseLeak(mode: NetworkMode, { unwatchable }: Launch): void {
  if (!unwatchable || mode === 'live' || (mode === 'off' && canIsolate())) return;
  throw new Undetermined({ code: mode === 'off' ? 'cannot-cut-off' : 'cannot-record', data: { what: unwatchable } });
}

function upstreamsFor({ unwatchable, start }: Launch): readonly Upstream[] {
  if (unwatchable && !canIsolate()) return [];
  return start.language === 'other' ? ['down'] : UPSTREAMS;
}

/** Why a run cannot be passed on as the Actor's answer, if so. One that stopped at its requests has none. */
export const doubtForCaller = ({ doubt, isUpstreamMadeUp, requests = [] }: RunFacts): Doubt | undefined =>
  doubt ??
  (isUpstreamMadeUp
    ? { code: 'needs-network', data: { hosts: [...new Set(requests.map(({ url }) => URL.parse(url)?.host || url))] } }
    : undefined);

/** Works out how an Actor is run. Throws Undetermined if it cannot be, and a FileError for a broken file. */
export async function openRunner(target: ActorTarget, options: RunnerOptions = {}): Promise<CodeRunner> {
  const { network: mode = 'off', timeoutSecs = DEFAULT_TIMEOUT_SECS, config = {}, exact: isExact } = options;
  const { definition, actor } = target;
  const settings = settingsFor(config, target.name);
  refuseUnsafe(options.env ?? {});
  refuseUnsafe(settings.env ?? {}, "the config's variable");
  if (target.folder === undefined) throw new Undetermined({ code: 'code-not-here' });
  const folder = realpathSync(target.folder);
  const launch = findLaunch(folder, definition, options.command ?? settings.command);
  refuseLeak(mode, launch);
  const network = await openNetwork(mode, target.folder);

  const notices: string[] = [];
  const [project, prices] = [projectOf(folder, launch.start), pricesIn(folder)];
  const onNotice = options.onNotice ?? ((line: string) => notices.push(line));
  const setup: RunSetup = { launch, project, prices, timeoutSecs, isExact, onNotice };
  const variables = { ...declaredVariables(launch, definition), ...settings.env, ...options.env };
  const secrets = [
    ...secretsInVariables(variables),
    ...secretsOfTarget(target),
    ...launch.sources.flatMap(({ text }) => secretsInSource(text)),
  ];
  const fieldNames = Object.keys(readableSchema(actor.schema)?.properties ?? {});
  const standIns = new StandInVariables(launch.sources, variables, definition, fieldNames);

  return {
    sources: launch.sources,
    upstreams: upstreamsFor(launch),
    secrets,
    async run(input, { upstream, call = 'call', signal } = {}) {
      const hidden = [...secrets, ...secretsInInput(input, actor.schema)];
      const runWith = (more: Variables) =>
        runOnce(setup, {
          input,
          route: network.routeFor({ call, secrets: [...hidden, ...secretsInVariables(more)], upstream }),
          isOutage: upstream === 'down',
          variables: { ...more, ...variables },
          signal,
        });
      const withoutStandIns = (facts: RunFacts) => ({ ...facts, doubt: facts.doubt ?? standIns.doubtWithout(facts) });
      const isOnline = upstream === undefined && (mode === 'live' || mode === 'record');
      try {
        return await (isOnline ? runWith({}).then(withoutStandIns) : standIns.run(runWith));
      } catch (error) {
        if (error instanceof Undetermined) return { status: 'FAILED', rows: [], doubt: error.doubt };
        throw error;
      }
    },
    close: async (worked) => [network.close?.(worked), ...notices].filter(Boolean).join('; ') || undefined,
  };
}
