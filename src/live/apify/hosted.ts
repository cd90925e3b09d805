import { blankFilter } from '../../../probes/blank-filter.js';
import { strictest } from '../../../probes/strictest.js';
import { typical } from '../../../probes/typical.js';
import { type Published, readEach, readingClient, readPublished, tokenOwner } from '../../apify/api/actors.js';
import { requireToken } from '../../apify/api/client.js';
import { examineTarget } from '../../check.js';
import type { Examination } from '../../core/rule.js';
import type { Target } from '../../core/target.js';
import { endedWell } from '../../rules/observed/answers.js';
import { DEFAULT_OWNER } from '../../sources/actor-target.js';
import { undeterminedTarget } from '../../sources/discover.js';
import { publishedTarget } from '../../sources/published.js';
import { UserError } from '../../system/errors.js';
import { plural } from '../../text/words.js';
import { checkedUrl, secretsOf, type UrlAddress } from '../connection/address.js';
import { connect } from '../connection/connect.js';
import { DEFAULTS, inTurns, type LiveOptions, limitsOf, type Replay, type Step, withinMaxCalls } from '../replay.js';
import { budgetOf, capsFor, pricingOf } from './budget.js';
import { compareListing } from './listing-drift.js';
import { CALL_ACTOR, paidCalls, payForRun } from './paid-runs.js';
import { type Hosted, refusalSteps } from './refusals.js';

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
    const probes = [typical, blankFilter, strictest, ...(options.probes ?? [])];
    return { published, examination: examineTarget(publishedTarget(published), { config: options.config, probes }) };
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
function runSteps(hosted: Hosted, subjects: Subject[], options: LiveOptions, remarks: string[]): Step[] {
  const { maxUsd, maxCalls = DEFAULTS.maxCalls, timeoutSecs = DEFAULTS.runTimeoutSecs } = options;
  const wanted = inTurns(
    subjects.map((subject) =>
      paidCalls(subject.examination).map((calls, _at, [control]) => ({ ...subject, calls, control })),
    ),
  );
  const reserve = maxUsd === undefined ? undefined : budgetOf(maxUsd, Math.min(wanted.length, maxCalls));
  const steps = wanted.flatMap(({ examination, published, calls, control }): Step[] => {
    const pricing = pricingOf(published.actor);
    const capUsd = reserve?.(pricing);
    if (reserve && capUsd === undefined) return [];
    const take: Step['take'] = async () => {
      const usual = control?.[0].observed;
      // Without a control that works, no other run would show anything.
      if (capUsd === undefined || (calls !== control && !(usual && endedWell(usual)))) return {};
      return payForRun(hosted, examination, calls, capsFor(capUsd, timeoutSecs, pricing));
    };
    return [{ examination, calls, via: `a paid run${capUsd === undefined ? '' : `, at most $${capUsd}`}`, take }];
  });
  if (steps.length < Math.min(wanted.length, maxCalls))
    remarks.push(`--max-usd ${maxUsd} leaves out ${plural(wanted.length - steps.length, 'run')}.`);
  if (steps.length > 0)
    remarks.push(
      reserve ? `The caps of the runs add up to at most $${maxUsd}.` : 'Paid runs need --call all and --max-usd.',
    );
  return steps;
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
    const reasons = missing.map(({ target, undetermined }) => `${target.name}: ${undetermined}`);
    throw new UserError(`No published Actor found. ${reasons.slice(0, 3).join(' ')}`);
  }

  const address = addressFor(subjects, token, given, options.call === 'all');
  const session = await connect(address, limitsOf(options));
  const close = async () => void (await session.close());
  try {
    const examinations = subjects.map(({ examination }) => examination);
    const listed = await compareListing(session, examinations);
    if (options.call === 'all' && !listed.has(CALL_ACTOR))
      throw new UserError(
        `The server does not list ${CALL_ACTOR}, the only route that takes a cap, so no run was started.`,
      );
    const served = subjects.filter(({ examination }) => listed.has(examination.tool?.name));
    const hosted = { session, client };
    const remarks = [RISK];
    const runs = options.call === 'rejected' ? [] : runSteps(hosted, served, options, remarks);
    const refusals = served.map(({ examination, published }) =>
      refusalSteps(hosted, examination, published.build.buildNumber),
    );
    // Runs are the scarcer evidence, but the refusals go out first: a changed server shows itself there.
    const steps = withinMaxCalls([...runs, ...inTurns(refusals)], options.maxCalls ?? DEFAULTS.maxCalls, remarks);
    return {
      about: `${new URL(address.url).origin}, MCP ${session.greeting.revision}`,
      examinations: [...examinations, ...missing],
      steps: steps.sort((a, b) => Number(runs.includes(a)) - Number(runs.includes(b))),
      remarks,
      secrets: [token, ...secretsOf(address)],
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}
