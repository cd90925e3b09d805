import type { Published } from '../../apify/api/actors.js';
import { minimumUsd, type RunBounds, runBounds } from '../../apify/pricing.js';
import type { Call } from '../../core/report.js';
import type { Examination } from '../../core/rule.js';
import { plural } from '../../text/words.js';
import {
  callCount,
  DEFAULTS,
  inTurns,
  type LiveOptions,
  type Turn,
  withExpectedCalls,
  withinMaxCalls,
} from '../replay.js';
import { budgetOf } from './budget.js';
import { CALL_ACTOR, passesCallActor, payForRun } from './paid-runs.js';
import type { Hosted } from './refusals.js';

const RUNS_PER_ACTOR = 5;

export interface Subject {
  examination: Examination;
  published: Published;
}

/** An Actor with the runs that the budget covers. They all have the same bounds. */
interface Account extends Subject {
  turn: Turn;
  runs: number;
  bounds?: RunBounds;
}

/** A sum is promised only for the runs that Apify holds to it. */
function budgetRemarks(accounts: Account[], maxUsd: number): string[] {
  const uncapped = accounts.flatMap(({ examination, bounds }) =>
    bounds && !bounds.capHolds
      ? `--max-usd does not cap the whole bill of ${examination.target.name}. Each of its runs gets ${bounds.words}.`
      : [],
  );
  const which = uncapped.length > 0 ? 'other runs' : 'runs';
  const hasCapped = accounts.some(({ bounds }) => bounds?.capHolds);
  return hasCapped ? [...uncapped, `The caps of the ${which} add up to at most $${maxUsd}.`] : uncapped;
}

function turnFor(hosted: Hosted, { turn, runs, bounds, published }: Account, wantsRuns: boolean): Turn {
  const { examination } = turn;
  const limited = { ...turn, expected: turn.expected.slice(0, runs), maxCalls: runs };
  if (bounds) {
    const via = bounds.capHolds ? () => `a paid run, ${bounds.words}` : turn.via;
    return { ...limited, via, send: (call) => payForRun(hosted, examination, call, bounds.options) };
  }
  // The refusals alone would make the Actor look checked.
  const doubt = { code: 'no-paid-run', data: { minimumUsd: minimumUsd(published.actor) } } as const;
  return wantsRuns ? { ...limited, examination: { ...examination, doubt } } : limited;
}

/** Reserves a share of the budget for each run before any is started. Runs that it does not cover are left out. */
export async function paidTurns(
  hosted: Hosted,
  subjects: Subject[],
  options: LiveOptions,
  remarks: string[],
): Promise<Turn[]> {
  const { maxUsd, maxCalls = DEFAULTS.maxCalls, timeoutSecs = DEFAULTS.runTimeoutSecs } = options;
  const routes = subjects.map(({ examination }) => ({
    examination,
    route: CALL_ACTOR as Call['route'],
    isPaid: true,
    maxCalls: RUNS_PER_ACTOR,
    canSend: (call: Call) => passesCallActor(examination, call),
    via: () => 'a paid run',
    send: async () => ({}),
  }));
  const unlimited = await withExpectedCalls(routes);
  const turns = withinMaxCalls(unlimited, maxCalls, remarks);
  const wanted = callCount(turns);
  if (maxUsd === undefined) {
    if (wanted > 0) remarks.push('Paid runs need --call all and --max-usd.');
    return turns;
  }

  const reserve = budgetOf(maxUsd, wanted);
  const accounts = subjects.map((subject, at): Account => ({ ...subject, turn: turns[at] as Turn, runs: 0 }));
  for (const account of inTurns(accounts.map((one) => one.turn.expected.map(() => one)))) {
    const shareUsd = reserve(account.published.actor);
    if (shareUsd === undefined) continue;
    account.runs++;
    account.bounds = runBounds(account.published.actor, { maxUsd: shareUsd, timeoutSecs });
  }
  const paid = accounts.map((account, at) => turnFor(hosted, account, unlimited[at]?.expected.length !== 0));
  const leftOut = wanted - callCount(paid);
  if (leftOut > 0) remarks.push(`--max-usd ${maxUsd} leaves out ${plural(leftOut, 'run')}.`);
  remarks.push(...budgetRemarks(accounts, maxUsd));
  return paid;
}
