import { isFrom, isObserved } from '../core/calls.js';
import type { Observation } from '../core/observation.js';
import { type Probe, ROUNDS } from '../core/probe.js';
import type { Call } from '../core/report.js';
import type { Examination, Execution } from '../core/rule.js';
import { doubtFrom } from '../system/errors.js';
import { informedByCode } from './code-subjects.js';
import { chooseControl } from './control.js';
import type { Executor, Sender } from './executor.js';
import { addCalls, isPredicted } from './plan.js';
import { isInRound, reachesCode, sameCallKey, selectCalls } from './select-calls.js';

/** Makes calls within the sender's limit, each distinct one once, and notes in them what was observed. */
function caller(sender: Sender, keyOf: (call: Call) => string) {
  const observations = new Map<string, Observation | undefined>();
  const leftOut = new Map<string, Call>();

  async function make(calls: readonly Call[]): Promise<void> {
    const keyed = calls.map((call) => [keyOf(call), call] as const);
    const pending: Promise<unknown>[] = [];
    for (const [key, call] of keyed) {
      if (observations.has(key) || leftOut.has(key)) continue;
      if (observations.size >= (sender.maxCalls ?? Infinity)) {
        leftOut.set(key, call);
        continue;
      }
      observations.set(key, undefined);
      const sent = sender.send(call).then((observed) => observations.set(key, observed));
      if (sender.isSerial) await sent;
      else pending.push(sent);
    }
    // Every call must have ended before an error closes the sender.
    await Promise.allSettled(pending);
    await Promise.all(pending);
    for (const [key, call] of keyed) call.observed = observations.get(key);
  }
  return { make, observations, leftOut };
}

async function sendRounds(examination: Examination, calls: Map<string, Call>, sender: Sender): Promise<Execution> {
  const { planning, model } = examination;
  const { make, observations, leftOut } = caller(sender, (call) => sameCallKey(examination, call));
  const made = (probe: Probe) => [...calls.values()].filter((call) => isFrom(call, probe) && isObserved(call));
  const candidates: Call[] = [];
  let control: Call | undefined;

  for (const round of ROUNDS) {
    if (!planning) break;
    for (const probe of planning.probes) {
      if (!isPredicted(probe) && isInRound(probe, round, sender))
        addCalls(calls, probe, { ...planning.context, control, made }, model);
    }
    const chosen = selectCalls(examination, round, sender);
    await make(chosen);
    if (round <= 2) candidates.push(...chosen);
    if (round === 2) control = chooseControl(examination, candidates);
    const cannotStart = candidates.some(({ observed }) => observed) && !candidates.some(isObserved);
    if (cannotStart || (round === 2 && !control && sender.isPaid)) break;
  }
  for (const call of calls.values()) {
    if (!call.observed && reachesCode(examination, call))
      call.observed = observations.get(sameCallKey(examination, call));
  }
  return { depth: sender.depth, control, leftOut: [...leftOut.values()] };
}

async function sendList(calls: Map<string, Call>, sender: Sender): Promise<Execution> {
  const { make, leftOut } = caller(sender, ({ id }) => id);
  await make(sender.calls?.flatMap(({ id }) => calls.get(id) ?? []) ?? []);
  return { depth: sender.depth, isListOnly: true, leftOut: [...leftOut.values()] };
}

const withDoubt = (examination: Examination, { depth }: Sender | Executor, error: unknown): Examination => ({
  ...examination,
  execution: { depth, doubt: doubtFrom(error), leftOut: [] },
});

/** Has a sender make a target's calls, and gives the examination with what was observed. Never throws. */
export async function execute(planned: Examination, sender: Sender): Promise<Examination> {
  const calls = new Map(Array.from(planned.calls, ([id, call]) => [id, { ...call }]));
  const examination = { ...planned, calls };
  try {
    let done: Execution | undefined;
    try {
      done = await (sender.calls ? sendList(calls, sender) : sendRounds(examination, calls, sender));
    } finally {
      await sender.close?.(done?.control !== undefined);
    }
    for (const call of calls.values()) {
      if (!call.observed || planned.calls.get(call.id)?.observed) continue;
      if (sender.depth === 'live') call.planned = true;
      if (sender.route && call.route === 'tool') call.route = sender.route;
    }
    const earlier = planned.execution;
    const execution = {
      ...done,
      sources: sender.sources,
      secrets: [...(earlier?.secrets ?? []), ...(sender.secrets ?? [])],
      leftOut: [...(earlier?.leftOut ?? []), ...done.leftOut],
    };
    return { ...examination, execution, fields: informedByCode({ ...examination, execution }) };
  } catch (error) {
    return withDoubt(planned, sender, error);
  }
}

/** The same, with the executor's own sender for the target. */
export async function openAndExecute(planned: Examination, executor: Executor): Promise<Examination> {
  try {
    const sender = await executor.open(planned);
    return sender ? await execute(planned, sender) : planned;
  } catch (error) {
    return withDoubt(planned, executor, error);
  }
}

/** The calls that a sender would make if each of them worked, and the examination with those marked as planned. */
export async function forecast(planned: Examination, sender: Sender): Promise<[Call[], Examination]> {
  const wanted: Call[] = [];
  const send = async (call: Call): Promise<Observation> => {
    wanted.push(call);
    return { outcome: 'succeeded' };
  };
  const { calls } = await execute(planned, { ...sender, send, close: undefined });
  const marked = Array.from(calls.values(), ({ observed: _assumed, ...call }): Call => call);
  const byId = new Map(marked.map((call) => [call.id, call]));
  return [wanted.flatMap(({ id }) => byId.get(id) ?? []), { ...planned, calls: byId }];
}
