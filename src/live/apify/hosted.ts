import { type Published, readEach, readingClient, readPublished, tokenOwner } from '../../apify/api/actors.js';
import { requireToken } from '../../apify/api/client.js';
import { examineTarget } from '../../check.js';
import type { Call } from '../../core/report.js';
import type { Examination } from '../../core/rule.js';
import type { Target } from '../../core/target.js';
import { doubtInWords } from '../../doubts/index.js';
import { DEFAULT_OWNER } from '../../sources/actor-target.js';
import { publishedTarget } from '../../sources/published.js';
import { undeterminedTarget } from '../../sources/undetermined.js';
import { UserError } from '../../system/errors.js';
import { plural } from '../../text/words.js';
import { checkedUrl, secretsOf, type UrlAddress } from '../connection/address.js';
import { connect } from '../connection/connect.js';
import {
  callCount,
  DEFAULTS,
  inTurns,
  type LiveOptions,
  limitsOf,
  type Replay,
  type Turn,
  withExpectedCalls,
  withinMaxCalls,
} from '../replay.js';
import { budgetOf, capsFor, pricingOf } from './budget.js';
import { compareListing } from './listing-drift.js';
import { CALL_ACTOR, passesCallActor, payForRun, RUNS_PER_ACTOR } from './paid-runs.js';
import { type Hosted, refusalRoute } from './refusals.js';

const HOSTED_URL = 'https://mcp.apify.com';
/** Their names go into the server's URL. */
const MOST_ACTORS = 128;
const RISK =
  'If the server has changed, a call that it should refuse can start a run. That run is aborted at once and nothing more is sent, but it has no cap, and is billed.';

type Subject = { examination: Examination; published: Published };

/** Agents meet the published build, so the predictions come from it, whatever the local files say. */
async function readBuilds(targets: readonly Target[], options: LiveOptions) {
  const client = readingClient();
  const isOwnerless = ({ name }: Target) => !options.config?.owner && name.startsWith(`${DEFAULT_OWNER}/`);
  const owner = targets.some((target) => target.path && isOwnerless(target)) ? await tokenOwner(client) : undefined;
  const results = await readEach(targets, async (target) => {
    if (target.kind === 'unreadable' && target.undetermined) throw new UserError(target.undetermined);
    const name = owner && target.path && isOwnerless(target) ? target.name.replace(DEFAULT_OWNER, owner) : target.name;
    const published = await readPublished(client, name);
    return { published, examination: examineTarget(publishedTarget(published), options) };
  });
  const byName = new Map<string, Subject>();
  const missing: Examination[] = [];
  for (const [{ name }, found] of results) {
    if (found instanceof UserError) missing.push(examineTarget(undeterminedTarget(name, found.message)));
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

/** Reserves a cap for each run before any is started. Runs that the budget does not cover are left out. */
async function runTurns(hosted: Hosted, subjects: Subject[], options: LiveOptions, remarks: string[]): Promise<Turn[]> {
  const { maxUsd, maxCalls = DEFAULTS.maxCalls, timeoutSecs = DEFAULTS.runTimeoutSecs } = options;
  const routes = subjects.map(({ examination }) => ({
    examination,
    route: CALL_ACTOR as Call['route'],
    isPaid: true,
    maxCalls: RUNS_PER_ACTOR,
    canSend: (call: Call) => passesCallActor(examination, call),
    send: async () => ({}),
  }));
  const turns = withinMaxCalls(await withExpectedCalls(routes), maxCalls, remarks);
  const wanted = callCount(turns);
  if (maxUsd === undefined) {
    if (wanted > 0) remarks.push('Paid runs need --call all and --max-usd.');
    return turns.map((turn) => ({ ...turn, via: () => 'a paid run' }));
  }
  const reserve = budgetOf(maxUsd, wanted);
  const accounts = subjects.map(({ published }) => ({ pricing: pricingOf(published.actor), caps: [] as number[] }));
  for (const account of inTurns(accounts.map((one, at) => turns[at]?.expected.map(() => one) ?? []))) {
    const capUsd = reserve(account.pricing);
    if (capUsd !== undefined) account.caps.push(capUsd);
  }
  const paid = turns.map((turn, at): Turn => {
    const { pricing, caps } = accounts[at] as (typeof accounts)[number];
    const unspent = [...caps];
    return {
      ...turn,
      expected: turn.expected.slice(0, caps.length),
      maxCalls: caps.length,
      via: (_call, nth) => `a paid run, at most $${caps[nth]}`,
      send: (call) =>
        payForRun(hosted, turn.examination, call, capsFor(unspent.shift() as number, timeoutSecs, pricing)),
    };
  });
  if (callCount(paid) < wanted)
    remarks.push(`--max-usd ${maxUsd} leaves out ${plural(wanted - callCount(paid), 'run')}.`);
  if (callCount(paid) > 0) remarks.push(`The caps of the runs add up to at most $${maxUsd}.`);
  return paid;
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
  const { client, subjects, missing } = await readBuilds(targets, options);
  if (subjects.length === 0) {
    const reasons = missing.map(({ target, doubt }) => `${target.name}: ${doubt && doubtInWords(doubt)}`);
    throw new UserError(`No published Actor found. ${reasons.slice(0, 3).join(' ')}`);
  }

  const address = addressFor(subjects, token, given, options.call === 'all');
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
    const served = subjects
      .map((subject, at) => ({ ...subject, examination: examinations[at] as Examination }))
      .filter(({ examination }) => listed.has(examination.tool?.name));
    const hosted = { session, client };
    const remarks = [RISK];
    const { maxCalls = DEFAULTS.maxCalls } = options;
    // Runs are the scarcer evidence, so they get their share of the calls first.
    const runs = options.call === 'rejected' ? [] : await runTurns(hosted, served, options, remarks);
    const routes = served.map(({ examination, published }) =>
      refusalRoute(hosted, examination, published.build.buildNumber),
    );
    const refusals = withinMaxCalls(await withExpectedCalls(routes), maxCalls - callCount(runs), remarks);
    return {
      about: `${new URL(address.url).origin}, MCP ${session.greeting.revision}`,
      examinations: [...examinations, ...missing],
      // The refusals go out first, since a server that has changed shows itself there.
      turns: [...refusals, ...runs],
      maxCalls,
      remarks,
      secrets: [token, ...secretsOf(address)],
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}
