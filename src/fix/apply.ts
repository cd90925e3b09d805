import { readFileSync } from 'node:fs';
import { causeOf, UserError } from '../system/errors.js';
import { writeAtomically } from '../system/write-file.js';
import type { FixPlan } from './plan-file.js';

/** The plan's texts as the file has them, byte order mark included. Throws if the file has changed since. */
export function textsOnDisk({ file, path, before, after }: FixPlan): { before: string; after: string } {
  let current = before;
  try {
    if (file) current = readFileSync(file, 'utf8');
  } catch (error) {
    throw new UserError(`${path}: cannot read the file: ${causeOf(error)}`);
  }
  const mark = current.startsWith('\ufeff') ? '\ufeff' : '';
  if (current !== mark + before)
    throw new UserError(`${path}: the file has changed since it was read, so it is left alone.`);
  return { before: current, after: mark + after };
}

/** Writes a plan's repairs, whole or not at all. */
export function applyFix(plan: FixPlan): void {
  if (plan.after === plan.before) return;
  if (!plan.file)
    throw new UserError(
      `${plan.path}: a published Actor, or a schema from stdin, has no file here to write. Run fix on its source folder.`,
    );
  writeAtomically(plan.file, textsOnDisk(plan).after);
}
