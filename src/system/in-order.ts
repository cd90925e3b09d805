/** Works on a few items at a time, so that memory does not grow with their number, and gives the results in order. */
export async function* inOrder<Item, Result>(
  items: AsyncIterable<Item> | Iterable<Item>,
  { atOnce, stop }: { atOnce: number; stop?(): void },
  work: (item: Item) => Promise<Result>,
): AsyncIterable<Result> {
  const pending: Promise<Result>[] = [];
  try {
    for await (const item of items) {
      const result = work(item);
      // Its error is thrown when its turn comes, and must not end the process before.
      result.catch(() => undefined);
      if (pending.push(result) >= atOnce) yield await (pending.shift() as Promise<Result>);
    }
    for (let next = pending.shift(); next; next = pending.shift()) yield await next;
  } finally {
    stop?.();
    await Promise.allSettled(pending);
  }
}
