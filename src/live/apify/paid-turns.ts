import type { Published } from '../../apify/api/actors.js';
import { type RunBounds, runBounds } from '../../apify/pricing.js';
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
  const turns = withinMaxCalls(await withExpectedCalls(routes), maxCalls, remarks);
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
  const paid = accounts.map(
    ({ turn, runs, bounds }): Turn => ({
      ...turn,
      expected: turn.expected.slice(0, runs),
      maxCalls: runs,
      ...(bounds?.capHolds && { via: () => `a paid run, ${bounds.words}` }),
      ...(bounds && { send: (call) => payForRun(hosted, turn.examination, call, bounds.options) }),
    }),
  );
  const leftOut = wanted - callCount(paid);
  if (leftOut > 0) remarks.push(`--max-usd ${maxUsd} leaves out ${plural(leftOut, 'run')}.`);
  remarks.push(...budgetRemarks(accounts, maxUsd));
  return paid;
}
