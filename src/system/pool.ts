import { availableParallelism } from 'node:os';
import { type MessagePort, Worker } from 'node:worker_threads';
import { bundledFile } from './bundled-file.js';

/** Each takes memory of its own. */
const MOST_THREADS = 3;
const MOST_EXTENSIONS = 10;
/** WebAssembly recurses on the thread's own stack, and must reach its own limit first. */
const RESOURCE_LIMITS = { stackSizeMb: 64, maxOldGenerationSizeMb: 256, maxYoungGenerationSizeMb: 32 };

/** A task is a function of the worker entry, src/worker.ts. Its argument and result are copied between threads. */
type Task = (argument: never) => unknown;

/** Jobs that share a fate: once one has cost a thread, the others fail with it and are not tried. */
export interface JobGroup {
  lost?: ThreadLost;
}

interface Job {
  task: string;
  argument: unknown;
  timeLimitMs?: number;
  group?: JobGroup;
  resolve(value: unknown): void;
  reject(error: Error): void;
}

type Reply = { value: unknown } | { error: Error };

/** A task cost its thread: it ran out of time, or the thread ran out of memory or crashed. */
export class ThreadLost extends Error {
  override name = 'ThreadLost';

  constructor(
    readonly limit?: 'time' | 'memory',
    cause?: Error,
  ) {
    super(cause?.message ?? `A task passed its ${limit} limit.`, { cause });
  }
}

/** Does its jobs one at a time and in order. It holds the process open only while it has some. */
export class Thread {
  readonly #jobs: Job[] = [];
  #worker?: Worker;
  #timer?: NodeJS.Timeout;

  get load(): number {
    return this.#jobs.length;
  }

  run<T extends Task>(
    task: string,
    argument: Parameters<T>[0],
    timeLimitMs?: number,
    group?: JobGroup,
  ): Promise<Awaited<ReturnType<T>>> {
    return new Promise((resolve, reject) => {
      this.#send({ task, argument, timeLimitMs, group, resolve, reject } as Job);
    });
  }

  /** Gives back the memory of a worker that has nothing to do. The next job starts another. */
  async rest(): Promise<void> {
    const worker = this.#worker;
    if (this.load > 0) return;
    this.#worker = undefined;
    await worker?.terminate();
  }

  #send(job: Job): void {
    if (job.group?.lost) return void job.reject(job.group.lost);
    this.#worker ??= this.#start();
    this.#worker.postMessage({ task: job.task, argument: job.argument });
    if (this.#jobs.push(job) === 1) this.#watchFirst();
  }

  #start(): Worker {
    // The options of this process, such as --input-type, may not suit a worker.
    const worker = new Worker(bundledFile('worker.js'), { resourceLimits: RESOURCE_LIMITS, execArgv: [] });
    worker.on('message', (reply: Reply) => {
      if (worker !== this.#worker) return;
      const job = this.#jobs.shift();
      this.#watchFirst();
      if ('error' in reply) job?.reject(reply.error);
      else job?.resolve(reply.value);
    });
    worker.on('error', (error: NodeJS.ErrnoException) => {
      if (worker === this.#worker)
        this.#replace(new ThreadLost(error.code === 'ERR_WORKER_OUT_OF_MEMORY' ? 'memory' : undefined, error));
    });
    // A first job that cannot be copied never reaches the queue, and must not leave the process held open.
    worker.unref();
    return worker;
  }

  #watchFirst(): void {
    clearTimeout(this.#timer);
    const [job] = this.#jobs;
    if (job) this.#worker?.ref();
    else this.#worker?.unref();
    if (job?.timeLimitMs) this.#loseAfter(job.timeLimitMs, process.cpuUsage());
  }

  /** The limit is on processor time, so that a busy machine gives the same result. Node tells only the whole process's. */
  #loseAfter(limitMs: number, since: NodeJS.CpuUsage, extensions = MOST_EXTENSIONS): void {
    this.#timer = setTimeout(() => {
      const { user, system } = process.cpuUsage(since);
      if ((user + system) / 1000 < limitMs * 0.8 && extensions > 0) this.#loseAfter(limitMs, since, extensions - 1);
      else this.#replace(new ThreadLost('time'));
    }, limitMs);
  }

  /** Only the job in hand is lost. Those behind it go to a new worker. */
  #replace(error: ThreadLost): void {
    void this.#worker?.terminate();
    this.#worker = undefined;
    clearTimeout(this.#timer);
    const [lost, ...waiting] = this.#jobs.splice(0);
    if (lost?.group) lost.group.lost = error;
    lost?.reject(error);
    for (const job of waiting) this.#send(job);
  }
}

let count: number | undefined;

/** Kept, since Node reads files to count the processors. */
export const threadCount = (): number => (count ??= Math.min(availableParallelism(), MOST_THREADS));

let threads: Thread[] | undefined;

/** The thread with the least to do. Its worker starts with its first job. Keep it for jobs that share a worker's state. */
export function freeThread(): Thread {
  threads ??= Array.from({ length: threadCount() }, () => new Thread());
  return threads.reduce((least, thread) => (thread.load < least.load ? thread : least));
}

export const restThreads = (): Promise<unknown> => Promise.all(threads?.map((thread) => thread.rest()) ?? []);

/** The worker's side. Each task is loaded when it is first asked for. */
export function serveTasks(port: MessagePort, tasks: Record<string, () => Promise<Task>>): void {
  const loaded = new Map<string, Task>();
  async function perform({ task, argument }: { task: string; argument: never }): Promise<void> {
    try {
      if (!loaded.has(task)) loaded.set(task, await (tasks[task] as () => Promise<Task>)());
      port.postMessage({ value: await loaded.get(task)?.(argument) });
    } catch (error) {
      port.postMessage({ error: error instanceof Error ? error : new Error(String(error)) });
    }
  }
  let last = Promise.resolve();
  port.on('message', (job) => {
    last = last.then(() => perform(job));
  });
}
