import type { AttemptedRequest, RunFacts } from '../../core/run.js';
import type { Doubt } from '../../doubts/index.js';
import { displayPath } from '../../system/paths.js';
import type { Route } from '../network/index.js';
import type { Traffic } from '../network/traffic.js';
import type { HookEvent } from '../preload/protocol.js';
import { blameStandIns } from '../python/blame.js';
import { triedToConnect } from './isolation.js';
import { missingPart } from './missing.js';
import type { Exit } from './process.js';
import {
  eventsOf,
  readCharges,
  readEvents,
  readItems,
  readLog,
  readRecords,
  statusMessageIn,
  withOwnPaths,
} from './results.js';
import { endingOf } from './thrown.js';
import type { Workspace } from './workspace.js';

/** A run whose process has ended, and whose workspace is still there. */
export interface EndedRun {
  exit: Exit;
  workspace: Workspace;
  route: Route;
  traffic: Traffic;
  prices: ReadonlyMap<string, number>;
  /** Whether every connection was meant to fail, so that those which no hook saw went as planned too. */
  isOutage: boolean;
  isExact?: boolean;
  baseImage?: string;
}

const CAUSES_OF_A_STOP = new Set<Doubt['code']>([
  'no-browser',
  'only-serves',
  'package-not-built',
  'program-not-installed',
  'python-package-not-installed',
  'unseen-traffic',
]);

/** What the shell adds to the log when the hook kills its process. */
const SHELL_ON_KILL = /^(\S*sh: .* )?Killed\b.*\n?(?!.|\n)/m;

/** A connection that carried no HTTP is all that is known of a request to a database, say. */
function requestsIn(events: HookEvent[], { hasUnreadable }: Traffic): AttemptedRequest[] {
  const requests = eventsOf(events, 'request').map(({ method, url, body }) => ({
    method,
    url,
    body: body ?? undefined,
  }));
  if (requests.length > 0 && !hasUnreadable) return requests;
  const hosts = new Set(requests.map(({ url }) => URL.parse(url)?.hostname));
  const addresses = new Set(eventsOf(events, 'connect').map(({ address }) => address));
  const others = [...addresses].filter((address) => !hosts.has(address.replace(/:\d+$/, '')));
  return [...requests, ...others.map((url) => ({ method: 'CONNECT', url }))];
}

function trafficDoubt({ route, traffic, isOutage }: EndedRun, isUnseen: boolean): Doubt | undefined {
  if (traffic.apiRequest) return { code: 'no-apify-api', data: { request: traffic.apiRequest } };
  if (route.kind !== 'held' && route.unanswered?.length)
    return { code: 'not-in-recording', data: { requests: [...new Set(route.unanswered)] } };
  return isUnseen && !isOutage ? { code: 'unseen-traffic' } : undefined;
}

/** A package that was wanted for the work on the input, in a run that then did none and had no error to show. */
function unsaidPackage({ rows, requests, thrown }: RunFacts, events: HookEvent[]): Doubt | undefined {
  if (rows.length > 0 || requests?.length || thrown) return undefined;
  const start = events.findIndex(({ kind }) => kind === 'input');
  const name = eventsOf(events.slice(start + 1), 'not-found').at(-1)?.name;
  return name ? { code: 'package-not-installed', data: { name, line: `Cannot find module '${name}'` } } : undefined;
}

/** What kept a run from going as it would on the platform. */
function findDoubt(run: EndedRun, facts: RunFacts, events: HookEvent[], isUnseen: boolean): Doubt | undefined {
  const { status, exitCode, rows, thrown, statusMessage, log } = facts;
  if (run.exit.excess) return { code: 'output-cap', data: { cap: run.exit.excess } };
  if (eventsOf(events, 'serves').length > 0) return { code: 'only-serves' };
  if (facts.doubt) return facts.doubt;
  if (status === 'STOPPED') return facts.requests?.length ? undefined : trafficDoubt(run, isUnseen);
  const hasFailed = status === 'FAILED';
  const said = [thrown?.message, statusMessage, log].join('\n');
  const missing = missingPart(said, hasFailed, exitCode) ?? unsaidPackage(facts, events);
  const refused = eventsOf(events, 'write-refused').find(({ path }) => hasFailed || !path.includes('node_modules'));
  const readOnly = /^.*(?:EROFS|Read-only file system).*$/m.exec(said)?.[0];
  // Code that has rows to show did without what it lacked, unless they only report a browser's failure.
  if (missing && (hasFailed || rows.length === 0 || missing.code === 'no-browser')) return missing;
  if (refused) return { code: 'write-refused', data: { what: displayPath(refused.path) } };
  if (readOnly) return { code: 'write-refused', data: { what: readOnly.trim() } };
  return trafficDoubt(run, isUnseen);
}

/** A run with its ending taken away, since that was firstcall's doing or this machine's. */
export const asStopped = ({ exitCode: _code, thrown: _thrown, exitAt: _place, ...facts }: RunFacts): RunFacts => ({
  ...facts,
  status: 'STOPPED',
});

/** Reads what a run left behind. */
export function factsOf(run: EndedRun): RunFacts {
  const { exit, workspace, route, traffic, prices, isExact } = run;
  const { events, doubt: blamed } = blameStandIns(exit.excess ? [] : readEvents(workspace, isExact), {
    baseImage: run.baseImage,
    hasRealAnswers: route.kind !== 'held' && route.kind !== 'made-up',
  });
  const stored = exit.excess ? [] : readItems(workspace, 'default', isExact);
  const rows = [...stored, ...eventsOf(events, 'row').map(({ row }) => row)];
  const isStopped = exit.status === 'STOPPED' || (exit.status !== 'ABORTED' && eventsOf(events, 'stop').length > 0);
  const status = isStopped ? 'STOPPED' : exit.status;
  const isKilledByHook = events.some(({ kind }) => kind === 'stop' || kind === 'serves');
  const log = isKilledByHook ? readLog(workspace).replace(SHELL_ON_KILL, '') : readLog(workspace);
  const ending = endingOf(isStopped ? [] : events, workspace, {
    hasFailed: status === 'FAILED',
    hasRows: rows.length > 0,
    log,
  });
  const requests = route.kind === 'live' ? undefined : requestsIn(events, traffic);
  const isUnseen = traffic.hasUnreadable || triedToConnect(workspace);
  const lastStatus = eventsOf(events, 'status').at(-1);
  const isInputWatched = eventsOf(events, 'input').length > 0;
  const facts: RunFacts = {
    status,
    exitCode: isStopped ? undefined : exit.exitCode,
    statusMessage: lastStatus?.message ?? statusMessageIn(log),
    crawl: lastStatus?.crawl ?? undefined,
    rows,
    records: readRecords(workspace, events),
    charges: readCharges(workspace, events, prices, rows.length),
    hasPrices: prices.size > 0,
    log: withOwnPaths(log, workspace),
    thrown: ending.thrown,
    exitAt: ending.exitAt,
    requests,
    isUpstreamMadeUp: (route.kind === 'held' || route.kind === 'made-up') && (isUnseen || Boolean(requests?.length)),
    reads: isInputWatched ? [...new Set(eventsOf(events, 'read').map(({ key }) => key))] : undefined,
    readsAll: !isInputWatched || eventsOf(events, 'read-all').length > 0,
    doubt: blamed,
  };
  const doubt = findDoubt(run, facts, events, isUnseen);
  // What it lacked only after its requests kept it from going on, and takes nothing from what was seen until then.
  return doubt && CAUSES_OF_A_STOP.has(doubt.code) && facts.isUpstreamMadeUp && requests?.length
    ? asStopped(facts)
    : { ...facts, doubt };
}
