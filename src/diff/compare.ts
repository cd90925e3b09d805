import type { Break } from '../core/breaks.js';
import { rowSchemaOf } from '../core/row-schema.js';
import type { Examination } from '../core/rule.js';
import { isReadOnly } from '../core/tool-effects.js';
import { type Doubt, doubtInWords } from '../doubts/index.js';
import { dryRunExecutor } from '../dry-run/executor.js';
import { FileError } from '../json/document.js';
import type { Schema } from '../json/schema.js';
import { doubtFrom } from '../system/errors.js';
import { compareCode } from './code.js';
import { compareInputs, type Proven } from './inputs.js';
import { compareOutputs } from './outputs.js';
import { breakOf } from './proof.js';
import { versionOf } from './version.js';

export interface Comparison {
  breaks: Break[];
  /** Why there may be more. */
  doubt?: Doubt;
  /** Both versions' code was run. */
  isCodeCompared: boolean;
}

export function whyUnread({ doubt, target, schemaProblems, model }: Examination): string {
  if (doubt) return doubtInWords(doubt);
  const reason = [...target.problems, ...schemaProblems][0]?.message ?? model?.unlisted ?? 'it lists no tool';
  return reason.replace(/\.$/, '');
}

const exampleCall = ({ planning }: Examination) => planning?.context.base.arguments ?? {};

/** The one break of a tool that the new version no longer has under its name. */
export const toolGone = (old: Examination, renamedTo?: string): Break =>
  breakOf({ ...old, model: undefined }, { kind: 'tool-gone', renamedTo }, [], exampleCall(old));

/** What each version says of its results. An Actor with no definition at hand, as in a report, says nothing. */
function outputsOf({ target: old }: Examination, { target: now }: Examination): [Schema?, Schema?] {
  if (old.kind === 'tool' && now.kind === 'tool') return [old.tool.outputSchema, now.tool.outputSchema];
  if (old.kind !== 'actor' || now.kind !== 'actor' || !old.definition || !now.definition) return [];
  try {
    return [rowSchemaOf(old), rowSchemaOf(now)];
  } catch (error) {
    // A dataset schema that cannot be read has a finding of its own.
    if (error instanceof FileError) return [];
    throw error;
  }
}

function bySchema(old: Examination, now: Examination): { proven: Proven[]; promises: Break[]; doubt?: Doubt } {
  const { tool: before } = old;
  const { tool: after } = now;
  if (!before || !after) {
    const [side, unread] = before ? (['new', now] as const) : (['old', old] as const);
    return { proven: [], promises: [], doubt: { code: 'version-unread', data: { side, reason: whyUnread(unread) } } };
  }
  const [promised, kept] = outputsOf(old, now);
  const changes = compareOutputs(promised, kept);
  if (isReadOnly(before) && !isReadOnly(after)) changes.push({ change: { kind: 'not-read-only' }, path: [] });
  return {
    ...compareInputs(versionOf(old, before), versionOf(now, after)),
    promises: changes.map(({ change, path }) => breakOf(now, change, path, exampleCall(old))),
  };
}

const unconfirmed = (now: Examination, proven: Proven[]) =>
  proven.map(({ change, path, proofs: [proof = {}] }) => breakOf(now, change, path, proof));

/** Compares two versions by their schemas alone. Never throws. */
export function compareSchemas(old: Examination, now: Examination): Comparison {
  try {
    const { proven, promises, doubt } = bySchema(old, now);
    return { breaks: [...unconfirmed(now, proven), ...promises], doubt, isCodeCompared: false };
  } catch (error) {
    return { breaks: [], doubt: doubtFrom(error), isCodeCompared: false };
  }
}

/**
 * The calls that worked in the old version, and that the new one refuses, fails or takes to mean something else.
 * The code has its say if both examinations come from `examineCode`. Never throws.
 */
export async function compareVersions(
  old: Examination,
  now: Examination,
  executor = dryRunExecutor(),
): Promise<Comparison> {
  if ([old, now].some(({ execution }) => !execution || execution.doubt)) return compareSchemas(old, now);
  try {
    const { proven, promises, doubt } = bySchema(old, now);
    return { breaks: [...(await compareCode(old, now, proven, executor)), ...promises], doubt, isCodeCompared: true };
  } catch (error) {
    return { ...compareSchemas(old, now), doubt: doubtFrom(error) };
  }
}
