import { setImmediate } from 'node:timers/promises';
import { freeThread, type Thread, threadCount } from '../system/pool.js';

/** For fewer items, starting a thread and warming it up takes longer than it saves. A list twice as long is shared at once. */
const DONE_ALONE = 400;
const BATCH = 10;
/** Enough batches that a thread is never idle while this one works, and few enough to bound the memory. */
const AHEAD = { ofEachThread: 3, ofAll: 60 };

export interface Work<Item, Result> {
  here(items: AsyncIterable<Item> | Iterable<Item>): AsyncIterable<Result>;
  /** Gives a result for each item, or nothing for one that must be done here after all. */
  onThread(thread: Thread, items: Item[]): Promise<(Result | undefined)[]>;
}

async function* take<Item>(items: AsyncIterator<Item> | Iterator<Item>, count: number): AsyncIterable<Item> {
  for (let left = count; left > 0; left--) {
    const next = await items.next();
    if (next.done) return;
    yield next.value;
  }
}

/** Gives each item's result, in order. A long stream is shared between this thread and the pool's. */
export async function* shareWork<Item, Result>(
  given: AsyncIterable<Item> | Iterable<Item>,
  { here, onThread }: Work<Item, Result>,
): AsyncIterable<Result> {
  const items = Symbol.asyncIterator in given ? given[Symbol.asyncIterator]() : given[Symbol.iterator]();
  const threads = new Set<Thread>();
  const batches: { batch: Item[]; results: Promise<(Result | undefined)[]>; isDone?: boolean }[] = [];

  function idleThread(): Thread | undefined {
    const idle = [...threads].find(({ load }) => load < AHEAD.ofEachThread);
    // This thread takes a processor too.
    if (idle || threads.size >= threadCount() - 1) return idle;
    const thread = freeThread();
    threads.add(thread);
    return thread;
  }

  /** Gives out what is ready at once, since results that wait are copied by the garbage collector again and again. */
  async function* flush(kept: number): AsyncIterable<Result> {
    while (batches[0]?.isDone || batches.length > kept) {
      const { batch, results } = batches.shift() as (typeof batches)[number];
      const done = await results;
      const rest = await Array.fromAsync(here(batch.filter((_, at) => done[at] === undefined)));
      for (const at of batch.keys()) yield done[at] ?? (rest.shift() as Result);
    }
  }

  try {
    if (!Array.isArray(given) || given.length < 2 * DONE_ALONE) yield* here(take(items, DONE_ALONE));
    for (
      let batch = await Array.fromAsync(take(items, BATCH));
      batch.length > 0;
      batch = await Array.fromAsync(take(items, BATCH))
    ) {
      const thread = idleThread();
      // A batch that cannot be copied to a thread, or that costs it its life, is done here.
      const results = thread
        ? onThread(thread, batch).catch(() => [])
        : Promise.resolve(await Array.fromAsync(here(batch)));
      const entry = { batch, results, isDone: false };
      batches.push(entry);
      void results.then(() => (entry.isDone = true));
      // The threads' answers arrive only when the event loop turns.
      await setImmediate();
      yield* flush(AHEAD.ofAll);
    }
    yield* flush(0);
  } finally {
    await items.return?.();
  }
}
