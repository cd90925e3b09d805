import { realpathSync, statSync } from 'node:fs';
import type { Field } from '../core/report.js';
import type { Target } from '../core/target.js';
import { dryRunExecutor } from '../dry-run/executor.js';
import { shareWork } from '../engine/share.js';
import type { fixBatch } from './fix-task.js';
import { type FileOptions, type FixPlan, planFile, type Sharers } from './plan-file.js';
import type { SubjectPolicy } from './repair.js';

export type { FixPlan };

type Decide = (field: Field, target: string) => Promise<SubjectPolicy | undefined>;

export interface FixOptions extends Omit<FileOptions, 'subjects'> {
  /** One decision for every subject, or a function that is asked about each subject that has a default. */
  subjects?: SubjectPolicy | Decide;
}

/** The same for every path to one file, through symbolic and hard links. */
function identityOf(file: string): string {
  try {
    const { nlink, dev, ino } = statSync(file, { bigint: true });
    return nlink > 1 ? `${dev}:${ino}` : realpathSync.native(file);
  } catch {
    // A file that is missing is reported when its Actor is read.
    return file;
  }
}

export function bySchemaFile<Entry>(
  entries: Iterable<Entry>,
  fileOf: (entry: Entry) => string | undefined,
): Iterable<[Entry, ...Entry[]]> {
  const groups = new Map<unknown, [Entry, ...Entry[]]>();
  for (const entry of entries) {
    const file = fileOf(entry);
    const key = file === undefined ? entry : identityOf(file);
    if (!groups.get(key)?.push(entry)) groups.set(key, [entry]);
  }
  return groups.values();
}

export const schemaFileOfTarget = ({ kind, source }: Target): string | undefined =>
  kind === 'actor' && !source?.document.isStdin ? source?.document.file : undefined;

async function withDecisions(sharers: Sharers, plan: FixPlan, decide: Decide, options: FileOptions): Promise<FixPlan> {
  const subjects = new Map<string, SubjectPolicy>();
  for (const field of plan.undecidedFields) {
    const policy = await decide(field, sharers[0].name);
    if (policy) subjects.set(field.name, policy);
  }
  return subjects.size > 0 ? planFile(sharers, { ...options, subjects }) : plan;
}

/** Plans a few files at a time, so that memory does not grow with their number, and gives the plans in order. */
async function* planHere(
  files: AsyncIterable<Sharers> | Iterable<Sharers>,
  options: FixOptions,
): AsyncIterable<FixPlan> {
  const { subjects, ...rest } = options;
  const plain = { ...rest, subjects: typeof subjects === 'function' ? undefined : subjects };
  const { atOnce } = dryRunExecutor(options.code);
  const pending: [Sharers, Promise<FixPlan>][] = [];
  async function next(): Promise<FixPlan> {
    const [sharers, plan] = pending.shift() as (typeof pending)[number];
    return typeof subjects === 'function' ? withDecisions(sharers, await plan, subjects, plain) : plan;
  }
  try {
    for await (const sharers of files) {
      pending.push([sharers, planFile(sharers, plain)]);
      if (pending.length >= atOnce) yield await next();
    }
    while (pending.length > 0) yield await next();
  } finally {
    await Promise.allSettled(pending.map(([, plan]) => plan));
  }
}

/** The same, shared with the pool unless a function has to be asked about each file. */
export function planFiles(files: Iterable<Sharers>, { subjects, ...rest }: FixOptions): AsyncIterable<FixPlan> {
  if (typeof subjects === 'function') return planHere(files, { ...rest, subjects });
  const options = { ...rest, subjects };
  return shareWork(files, {
    here: (some) => planHere(some, options),
    onThread: (thread, batch) => thread.run<typeof fixBatch>('fixBatch', { files: batch, options }),
  });
}

/** Works out and proves the repairs, and gives one plan for each schema file. */
export async function* planFixes(targets: Iterable<Target>, options: FixOptions = {}): AsyncIterable<FixPlan> {
  yield* planFiles(bySchemaFile(targets, schemaFileOfTarget), options);
}
