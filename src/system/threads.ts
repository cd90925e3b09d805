import { on } from 'node:events';
import { Worker, type WorkerOptions } from 'node:worker_threads';

/** Enough that no thread waits for a slower one, and few enough that a slow reader holds them all back. */
const AHEAD = 6;

/** Deals the jobs out to threads that each answer a message with one, and gives the answers in order. */
export async function* onThreads<Answer>(
  file: URL,
  options: WorkerOptions,
  count: number,
  jobs: readonly unknown[],
): AsyncIterable<Answer> {
  const threads = Array.from({ length: count }, () => {
    const worker = new Worker(file, options);
    return { worker, answers: on(worker, 'message') };
  });
  const threadFor = (job: number) => threads[job % count] as (typeof threads)[number];
  try {
    for (let [sent, done] = [0, 0]; done < jobs.length; done++) {
      for (; sent < Math.min(jobs.length, done + AHEAD * count); sent++) threadFor(sent).worker.postMessage(jobs[sent]);
      yield (await threadFor(done).answers.next()).value[0];
    }
  } finally {
    for (const { worker } of threads) void worker.terminate();
  }
}
