import { setTimeout as sleep } from 'node:timers/promises';
import type { Tool } from '../../json/schema.js';
import { isObject, type JsonObject, valueAt } from '../../json/values.js';
import { LIMITS, megabytes } from '../../system/limits.js';
import type { Reply } from './channel.js';
import type { Session } from './session.js';
import { NoAnswer } from './wire.js';

/** For a task that names no interval of its own. */
const POLL_MS = 250;
const SHORTEST_POLL_MS = 10;

export interface Listing {
  /** As they were sent, so any may be malformed. */
  entries: unknown[];
  /** How many entries the first page has, where there are more pages. */
  firstPage?: number;
  /** Why there may be more. */
  cutShort?: string;
}

/** A server whose pages never end sends the same tools again and again. */
const withoutRepeats = (entries: unknown[]) => [
  ...new Map(entries.map((entry) => [JSON.stringify(entry), entry])).values(),
];

/** Reads every page of tools/list. */
export async function listTools(session: Session): Promise<Listing> {
  const entries: unknown[] = [];
  const cursors = new Set<string>();
  const deadline = performance.now() + session.limits.timeoutMs;
  const cut = (cutShort: string) => ({ entries: withoutRepeats(entries), cutShort });
  let firstPage: number | undefined;
  let [cursor, bytes]: [string | undefined, number] = [undefined, 0];
  for (;;) {
    const reply: Reply | NoAnswer = await session.request('tools/list', { cursor }).catch((failure) => failure);
    if (reply instanceof Error) return cut(reply.message);
    if (reply.error) return cut(`the server refused tools/list: ${reply.error.message}`);
    const { tools, nextCursor }: JsonObject = reply.result;
    if (!Array.isArray(tools)) return cut('the answer to tools/list holds no list of tools');
    for (const tool of tools) entries.push(tool);
    // An empty string is a cursor like any other.
    if (typeof nextCursor !== 'string') return { entries, firstPage };
    firstPage ??= tools.length;
    bytes += JSON.stringify(tools).length;
    if (cursors.has(nextCursor)) return cut('the server repeats a cursor, so its pages never end');
    if (cursors.add(nextCursor).size >= LIMITS.pages) return cut(`it has more than the limit of ${LIMITS.pages} pages`);
    if (bytes > LIMITS.replyBytes) return cut(`it is larger than the limit of ${megabytes(LIMITS.replyBytes)}`);
    if (performance.now() > deadline) return cut(`its pages did not end within ${session.limits.timeoutMs / 1000} s`);
    cursor = nextCursor;
  }
}

/** Follows a task of revision 2025-11-25 to its result. One that asks or takes too long is cancelled. */
async function finishTask(session: Session, task: JsonObject): Promise<Reply> {
  const { timeoutMs, signal } = session.limits;
  const deadline = performance.now() + timeoutMs;
  const { taskId } = task;
  let state = task;
  let interval = POLL_MS;
  while (state.status === 'working') {
    if (typeof state.pollInterval === 'number') interval = Math.max(state.pollInterval, SHORTEST_POLL_MS);
    if (performance.now() + interval > deadline) break;
    await sleep(interval, undefined, { signal }).catch(() => {});
    if (signal?.aborted) break;
    const reply = await session.request('tasks/get', { taskId }, { signal: undefined });
    if (reply.error) return reply;
    state = reply.result;
  }
  if (state.status !== 'working' && state.status !== 'input_required')
    return session.request('tasks/result', { taskId });
  await session.request('tasks/cancel', { taskId }, { signal: undefined });
  if (state.status === 'input_required') return { result: {}, question: String(state.statusMessage ?? '') };
  throw new NoAnswer('its task was still at work, and was cancelled', 'still-running');
}

type Arguments = JsonObject | undefined;

/** Makes one call. Arguments that hold a session's ids are given as a function, for a renewal. Throws a NoAnswer. */
export async function callTool(session: Session, tool: Tool, args: Arguments | (() => Arguments)): Promise<Reply> {
  const needsTask = session.greeting.hasTasks && valueAt(tool, ['execution', 'taskSupport']) === 'required';
  const params = () => ({
    name: tool.name,
    arguments: typeof args === 'function' ? args() : args,
    task: needsTask ? {} : undefined,
    _meta: { progressToken: 1 },
  });
  const reply = await session.request('tools/call', params, { tool });
  return needsTask && isObject(reply.result?.task) ? finishTask(session, reply.result.task) : reply;
}
