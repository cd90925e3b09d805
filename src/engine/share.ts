import { inOrder } from '../system/in-order.js';
import { freeThread, restThreads, type Thread, threadCount } from '../system/pool.js';

/** For fewer items, warming a thread up takes longer than it saves. A list twice as long is shared at once. */
const DONE_ALONE = 400;
const BATCH = 5;
/** Enough batches for each thread that it is never idle, and few enough to bound the memory. */
const AHEAD = 6;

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

/** Gives each item's result, in order. The pool takes over a long stream, and this thread only gathers. */
export async function* shareWork<Item, Result>(
  given: AsyncIterable<Item> | Iterable<Item>,
  { here, onThread }: Work<Item, Result>,
): AsyncIterable<Result> {
  const items = Symbol.asyncIterator in given ? given[Symbol.asyncIterator]() : given[Symbol.iterator]();
  async function* batches(): AsyncIterable<Item[]> {
    for (;;) {
      const batch = await Array.fromAsync(take(items, BATCH));
      if (batch.length === 0) return;
      yield batch;
    }
  }

  let isShared = false;
  async function resultsOf(batch: Item[]): Promise<Result[]> {
    isShared = true;
    // A batch that cannot be copied to a thread, or that costs it its life, is done here.
    const done: (Result | undefined)[] = await onThread(freeThread(), batch).catch(() => []);
    const rest = await Array.fromAsync(here(batch.filter((_, at) => done[at] === undefined)));
    return batch.map((_, at) => done[at] ?? (rest.shift() as Result));
  }

  try {
    const isLong = Array.isArray(given) && given.length >= 2 * DONE_ALONE;
    yield* here(take(items, threadCount() === 1 ? Infinity : isLong ? 0 : DONE_ALONE));
    for await (const results of inOrder(batches(), { atOnce: AHEAD * threadCount() }, resultsOf)) yield* results;
  } finally {
    await items.return?.();
    // A format may need much memory to sum so many up.
    if (isShared) await restThreads();
  }
}
