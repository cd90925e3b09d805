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
  const batches: { batch: Item[]; results: Promise<(Result | undefined)[]> }[] = [];
  const nextBatch = () => Array.fromAsync(take(items, BATCH));

  async function* flush(kept: number): AsyncIterable<Result> {
    while (batches.length > kept) {
      const { batch, results } = batches.shift() as (typeof batches)[number];
      const done = await results;
      const rest = await Array.fromAsync(here(batch.filter((_, at) => done[at] === undefined)));
      for (const at of batch.keys()) yield done[at] ?? (rest.shift() as Result);
    }
  }

  try {
    if (!Array.isArray(given) || given.length < 2 * DONE_ALONE) yield* here(take(items, DONE_ALONE));
    for (let batch = await nextBatch(); batch.length > 0; batch = await nextBatch()) {
      // A batch that cannot be copied to a thread, or that costs it its life, is done here.
      batches.push({ batch, results: onThread(freeThread(), batch).catch(() => []) });
      yield* flush(AHEAD * threadCount());
    }
    if (batches.length === 0) return;
    yield* flush(0);
    // A format may need much memory to sum so many up.
    await restThreads();
  } finally {
    await items.return?.();
  }
}
