import { realpathSync, statSync } from 'node:fs';
import type { Field } from '../core/report.js';
import type { Target } from '../core/target.js';
import { dryRunExecutor } from '../dry-run/executor.js';
import { shareWork } from '../engine/share.js';
import type { Found } from '../sources/discover.js';
import { schemaFileOf } from '../sources/schema-location.js';
import { inOrder } from '../system/in-order.js';
import type { fixBatch } from './fix-task.js';
import { type FileOptions, type FixPlan, type FoundSharers, planFile, readSharers, type Sharers } from './plan-file.js';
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

function fileOf(entry: Found): string | undefined {
  if (!('kind' in entry)) return schemaFileOf(entry);
  return entry.kind === 'actor' && !entry.source?.document.isStdin ? entry.source?.document.file : undefined;
}

function bySchemaFile(entries: Iterable<Found>): FoundSharers[] {
  const groups = Map.groupBy(entries, (entry) => {
    const file = fileOf(entry);
    return file === undefined ? entry : identityOf(file);
  });
  return [...groups.values()] as FoundSharers[];
}

async function withDecisions(sharers: Sharers, plan: FixPlan, decide: Decide, options: FileOptions): Promise<FixPlan> {
  const subjects = new Map<string, SubjectPolicy>();
  for (const field of plan.undecidedFields) {
    const policy = await decide(field, sharers[0].name);
    if (policy) subjects.set(field.name, policy);
  }
  return subjects.size > 0 ? planFile(sharers, { ...options, subjects }) : plan;
}

async function* planHere(
  files: AsyncIterable<FoundSharers> | Iterable<FoundSharers>,
  { subjects, ...rest }: FixOptions,
): AsyncIterable<FixPlan> {
  const options = { ...rest, subjects: typeof subjects === 'function' ? undefined : subjects };
  const planned = inOrder(files, dryRunExecutor(options.code), async (found) => {
    const sharers = readSharers(found, options);
    return { sharers, plan: await planFile(sharers, options) };
  });
  for await (const { sharers, plan } of planned)
    yield typeof subjects === 'function' ? withDecisions(sharers, plan, subjects, options) : plan;
}

/** Plans targets that may be yet to read. The pool shares the work, unless a function is to be asked about each file. */
export function planFound(entries: Iterable<Found>, { subjects, ...rest }: FixOptions): AsyncIterable<FixPlan> {
  const files = bySchemaFile(entries);
  if (typeof subjects === 'function') return planHere(files, { ...rest, subjects });
  const options = { ...rest, subjects };
  return shareWork(files, {
    here: (some) => planHere(some, options),
    onThread: (thread, batch) => thread.run<typeof fixBatch>('fixBatch', { files: batch, options }),
  });
}

/** Works out and proves the repairs, and gives one plan for each schema file. */
export async function* planFixes(targets: Iterable<Target>, options: FixOptions = {}): AsyncIterable<FixPlan> {
  yield* planFound(targets, options);
}
