import type { Examination } from '../../core/rule.js';
import { seemsToRead } from '../../core/tool-effects.js';
import { errorWords } from '../../rules/observed/failures.js';
import { isOutage } from '../../rules/observed/words.js';
import type { Turn } from '../replay.js';
import type { Tally } from '../tally.js';
import type { Caller } from './caller.js';
import { gotError, worked } from './first-call.js';
import { Links, SURE } from './links.js';
import { creates, opens, rankOf } from './order.js';
import { type Shared, ToolRun } from './tool-run.js';

/** Once a tool has had its turn, only a value that fits its field well is worth another call. */
const GOOD_SCORE = SURE - 4;

/** A tool that waits may work once another has returned an id, captured a value or changed the server's state. */
async function revisit(waiting: Set<ToolRun>, after: ToolRun): Promise<void> {
  const mayEnable = !seemsToRead(after.tool) || opens(after.tool);
  const unchanged = new Set<string>();
  // All are tried before any goes on, or one of them would pass for the tool that the others needed.
  for (const run of waiting) {
    const { first } = run;
    if (!first || first.works) continue;
    const { error, blamesValue } = first;
    // Tools that fail in the same words share a cause, so one of them is enough to show that it still holds.
    if ((blamesValue ? creates(after.tool) : mayEnable) && !unchanged.has(error)) {
      await first.repeat(after.tool);
      if (!first.works) unchanged.add(error);
    }
    if (!first.works) await first.guess(GOOD_SCORE);
  }
  for (const run of waiting) {
    if (run.first?.works) await finish(waiting, run);
    else if (!run.first && run.missing.length === 0) await visit(waiting, run);
  }
}

async function finish(waiting: Set<ToolRun>, run: ToolRun): Promise<void> {
  waiting.delete(run);
  await run.finish();
  if (run.done?.execution?.control) await revisit(waiting, run);
}

async function visit(waiting: Set<ToolRun>, run: ToolRun): Promise<void> {
  waiting.delete(run);
  if (run.missing.length > 0) return void waiting.add(run);
  const first = await run.start();
  if (gotError(first?.observed) && !isOutage(first.error)) waiting.add(run);
  else await finish(waiting, run);
}

/**
 * A tool that worked may have owed that to one before it. So the tools that only read, and took no value of ours,
 * are called again in a new session and in the opposite order.
 */
async function checkInReverse(runs: ToolRun[], caller: Caller): Promise<void> {
  const readers = runs.filter(({ tool, first }) => seemsToRead(tool) && first?.works && !first.hasMadeUpValues);
  if (readers.length < 2 || !caller.canStartAfresh) return;
  await caller.startAfresh();
  const send = async (run: ToolRun) => (await run.sendExtra(run.first?.args ?? {}))?.observed;
  for (const [at, run] of [...readers.entries()].reverse().slice(0, -1)) {
    const usual = run.first?.observed;
    const cold = usual?.firstAttempt ? undefined : await send(run);
    if (!usual || !gotError(cold)) continue;
    for (const earlier of [undefined, ...readers.slice(0, at)]) {
      if (earlier) await send(earlier);
      if (!worked(await send(run))) continue;
      usual.firstAttempt = { message: errorWords(cold), after: earlier?.tool.name };
      break;
    }
  }
}

/** Calls a server's tools in an order that lets the results of some feed others. Gives the turns' examinations. */
export async function callInOrder(turns: readonly Turn[], caller: Caller, tally: Tally): Promise<Examination[]> {
  const shared: Shared = {
    caller,
    tally,
    links: new Links(),
    roomFor: (run) =>
      runs.reduce((room, other) => room - (other === run ? 0 : other.reserved), tally.maxCalls - tally.count),
  };
  const runs: ToolRun[] = turns.map((turn) => new ToolRun(turn, shared));
  const ordered = runs.toSorted((a, b) => rankOf(a.turn.examination) - rankOf(b.turn.examination));
  if (runs.length > 0) await tally.unlessHalted(() => caller.prepare());

  const waiting = new Set<ToolRun>();
  for (const run of ordered) await tally.unlessHalted(() => visit(waiting, run));
  for (const run of waiting) {
    if (ordered.some(({ first }) => first?.works) && !run.first?.blamesValue) await run.first?.repeat('others');
    if (!run.first?.works) await run.first?.guess();
    await finish(waiting, run);
  }
  await checkInReverse(ordered, caller);
  return runs.map(({ done, turn }) => done ?? turn.examination);
}
