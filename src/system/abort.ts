/** Stops waiting for work that takes no notice of the signal, once the signal has fired and the grace is over. */
export function unlessAborted<T>(work: T | Promise<T>, signal: AbortSignal, graceMs = 0): Promise<T> {
  return new Promise((resolve, reject) => {
    let timer: NodeJS.Timeout | undefined;
    const giveUp = () => {
      timer = setTimeout(() => reject(new Error('')), graceMs);
    };
    if (signal.aborted) giveUp();
    else signal.addEventListener('abort', giveUp);
    void Promise.resolve(work)
      .then(resolve, reject)
      .finally(() => {
        clearTimeout(timer);
        signal.removeEventListener('abort', giveUp);
      });
  });
}
