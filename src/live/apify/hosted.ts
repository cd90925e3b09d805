import { NotFetched, readEach, readingClient, readPublished, tokenOwner } from '../../apify/api/actors.js';
import { requireToken } from '../../apify/api/client.js';
import { examineTarget } from '../../check.js';
import type { Examination } from '../../core/rule.js';
import type { Target } from '../../core/target.js';
import { doubtInWords } from '../../doubts/index.js';
import { DEFAULT_OWNER } from '../../sources/actor-target.js';
import { publishedTarget, unfetchedTarget } from '../../sources/published.js';
import { UserError } from '../../system/errors.js';
import { listOf } from '../../text/words.js';
import { addressSecrets, checkedUrl, type UrlAddress } from '../connection/address.js';
import { connect } from '../connection/connect.js';
import {
  callCount,
  DEFAULTS,
  type LiveOptions,
  limitsOf,
  type Replay,
  withExpectedCalls,
  withinMaxCalls,
} from '../replay.js';
import { compareListing } from './listing-drift.js';
import { CALL_ACTOR } from './paid-runs.js';
import { paidTurns, type Subject } from './paid-turns.js';
import { refusalRoute } from './refusals.js';

const HOSTED_URL = 'https://mcp.apify.com';
/** Their names go into the server's URL. */
const MOST_ACTORS = 128;
const DRIFTED = { code: 'listing-drifted' } as const;
const RISK =
  'If the server has changed, a call that it should refuse can start a run. That run is aborted at once and nothing more is sent, but it has no cap, and is billed.';

/** To list the tools of such an Actor, the server starts a Standby run of it, which is billed and takes no cap. */
const isStandbyServer = ({ examination: { target } }: Subject): boolean =>
  target.kind === 'actor' && Boolean(target.platform?.isStandby && target.definition?.webServerMcpPath);

const namesOf = (examinations: Examination[]): string => listOf(examinations.map(({ target }) => target.name));

/** Agents meet the published build, so the predictions come from it, whatever the local files say. */
async function readBuilds(targets: readonly Target[], options: LiveOptions) {
  const client = readingClient();
  const isOwnerless = ({ name }: Target) => !options.config?.owner && name.startsWith(`${DEFAULT_OWNER}/`);
  const owner = targets.some((target) => target.path && isOwnerless(target)) ? await tokenOwner(client) : undefined;
  const results = await readEach(targets, async (target) => {
    if (target.kind === 'unreadable' && target.doubt) throw new NotFetched(target.doubt);
    const name = owner && target.path && isOwnerless(target) ? target.name.replace(DEFAULT_OWNER, owner) : target.name;
    const published = await readPublished(client, name);
    return { published, examination: examineTarget(publishedTarget(published), options) };
  });
  const byName = new Map<string, Subject>();
  const missing: Examination[] = [];
  for (const [{ name }, found] of results) {
    if (found instanceof UserError) missing.push(examineTarget(unfetchedTarget(name, found)));
    else byName.set(found.examination.target.name, found);
  }
  return { client, subjects: [...byName.values()], missing };
}

function addressFor(subjects: Subject[], token: string, given: Partial<UrlAddress>, mayRun: boolean): UrlAddress {
  const { url, headers } = checkedUrl({ url: given.url ?? HOSTED_URL, headers: given.headers });
  const tools = [...subjects.map(({ examination }) => examination.target.name), ...(mayRun ? [CALL_ACTOR] : [])];
  url.searchParams.set('tools', tools.join(','));
  url.searchParams.set('telemetry-enabled', 'false');
  const hasOwnLogin = Object.keys(headers).some((name) => name.toLowerCase() === 'authorization');
  return { url: url.href, headers: hasOwnLogin ? headers : { ...headers, authorization: `Bearer ${token}` } };
}

/** Apify's hosted MCP server, or another instance of it at `given.url`, in front of the real platform. */
export async function planForHostedServer(
  targets: readonly Target[],
  given: Partial<UrlAddress>,
  options: LiveOptions,
): Promise<Replay> {
  if (options.call === 'all' && options.maxUsd === undefined)
    throw new UserError('--call all starts paid runs on Apify, so it needs a budget, such as --max-usd 1.');
  if (targets.length > MOST_ACTORS)
    throw new UserError(`The server takes ${MOST_ACTORS} Actors at a time, and ${targets.length} were named.`);
  const token = requireToken();
  const { client, subjects: found, missing } = await readBuilds(targets, options);
  if (found.length === 0) {
    const reasons = missing.map(({ target, doubt }) => `${target.name}: ${doubt && doubtInWords(doubt)}`);
    throw new UserError(`No published Actor found. ${reasons.slice(0, 3).join(' ')}`);
  }

  const subjects = found.filter((subject) => !isStandbyServer(subject));
  const unlisted = found
    .filter(isStandbyServer)
    .map(({ examination }): Examination => ({ ...examination, doubt: { code: 'standby-not-listed' } }));
  const address = addressFor(subjects, token, given, options.call === 'all');
  const { origin } = new URL(address.url);
  const { maxCalls = DEFAULTS.maxCalls } = options;
  const secrets = [token, ...addressSecrets(address)];
  const remarks =
    unlisted.length > 0 ? [`Not listed, since that would start a billed Standby run: ${namesOf(unlisted)}.`] : [];
  if (subjects.length === 0) {
    const examinations = [...unlisted, ...missing];
    return { about: origin, examinations, turns: [], maxCalls, remarks, secrets, close: async () => undefined };
  }

  const session = await connect(address, limitsOf(options));
  const close = async () => void (await session.close());
  try {
    const { examinations, listed } = await compareListing(
      session,
      subjects.map(({ examination }) => examination),
    );
    if (options.call === 'all' && !listed.has(CALL_ACTOR))
      throw new UserError(
        `The server does not list ${CALL_ACTOR}, the only route that takes a cap, so no run was started.`,
      );
    // A server with an older schema accepts calls that the build refuses, and the runs that those start have no cap.
    const drifted = examinations.filter(({ server }) => server?.listingDrift);
    if (drifted.length > 0) remarks.push(`No call goes to ${namesOf(drifted)}, because ${doubtInWords(DRIFTED)}.`);
    const served = subjects
      .map((subject, at) => ({ ...subject, examination: examinations[at] as Examination }))
      .filter(({ examination }) => listed.has(examination.tool?.name) && !drifted.includes(examination));
    if (served.length > 0) remarks.push(RISK);
    const hosted = { session, client };
    // Runs are the scarcer evidence, so they get their share of the calls first.
    const runs = options.call === 'rejected' ? [] : await paidTurns(hosted, served, options, remarks);
    const routes = served.map(({ examination, published }, at) =>
      refusalRoute(hosted, runs[at]?.examination ?? examination, published.build.buildNumber),
    );
    const withDoubts = examinations.map((one) => {
      if (options.call && drifted.includes(one)) return { ...one, doubt: DRIFTED };
      return routes.find(({ examination }) => examination.target === one.target)?.examination ?? one;
    });
    const refusals = withinMaxCalls(await withExpectedCalls(routes), maxCalls - callCount(runs), remarks);
    return {
      about: `${origin}, MCP ${session.greeting.revision}`,
      examinations: [...withDoubts, ...unlisted, ...missing],
      // The refusals go out first, since a server that has changed shows itself there.
      turns: [...refusals, ...runs],
      maxCalls,
      remarks,
      secrets,
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}
