import type { Examination } from '../../core/rule.js';
import { isDestructive, isReadOnly } from '../../core/tool-effects.js';
import { UserError } from '../../system/errors.js';
import { namesTarget } from '../../text/name-pattern.js';
import { didYouMean } from '../../text/near-miss.js';
import { listOf, plural } from '../../text/words.js';

/** A mistyped name would leave its tool unchecked. */
export function assertListed(named: readonly string[], names: readonly string[]): void {
  const unknown = named.find((pattern) => !names.some((name) => namesTarget(pattern, name)));
  if (unknown !== undefined) throw new UserError(`The server lists no tool "${unknown}".${didYouMean(unknown, names)}`);
}

/** The tools that may be called. A pattern with `*` is no consent for one that is marked destructive. */
export function consentedTools(
  examinations: Examination[],
  named: readonly string[],
  remarks: string[],
): Examination[] {
  const allowed: Examination[] = [];
  const [unmarked, destructive]: [string[], string[]] = [[], []];
  for (const examination of examinations) {
    const { tool, target } = examination;
    if (!tool) continue;
    const patterns = isDestructive(tool) ? named.filter((pattern) => !pattern.includes('*')) : named;
    if (isReadOnly(tool) || patterns.some((pattern) => namesTarget(pattern, target.name))) allowed.push(examination);
    else (isDestructive(tool) ? destructive : unmarked).push(target.name);
  }
  const count = (names: string[]) => plural(names.length, 'tool is', 'tools are');
  if (unmarked.length > 0)
    remarks.push(
      `${count(unmarked)} not marked read-only, and called only with --tool NAME or --tool '*': ${listOf(unmarked, 8)}.`,
    );
  if (destructive.length > 0)
    remarks.push(
      `${count(destructive)} marked destructive, and called only with --tool NAME: ${listOf(destructive, 8)}.`,
    );
  return allowed;
}
