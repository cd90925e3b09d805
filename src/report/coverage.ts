import type { Depth } from '../core/probe.js';
import type { Call, TargetReport } from '../core/report.js';
import { type Doubt, doubtInWords } from '../doubts/index.js';
import { listOf, plural } from '../text/words.js';

/** Reasons with one key differ only in their details, such as the name of a package. */
export interface Reason {
  key: string;
  text: string;
}

function reasonOf(doubt: Doubt | undefined, words: string | undefined): Reason | undefined {
  const text = words ?? (doubt && doubtInWords(doubt));
  if (text === undefined) return undefined;
  return { key: doubt && doubt.code !== 'stated' ? doubt.code : text, text };
}

/** Why a target was not judged. One that gives no tool is no pass, even if the config silences the finding. */
export function reasonUnchecked({ doubt, undetermined, accepted, tool, findings }: TargetReport): Reason | undefined {
  const isJudged = tool !== undefined || findings.some(({ severity }) => severity === 'error');
  const reason = reasonOf(doubt, undetermined) ?? (isJudged ? undefined : reasonOf(doubt, 'it gives no tool to check'));
  if (!reason || accepted === undefined) return reason;
  return { key: `${reason.key} ${accepted}`, text: `${reason.text} (accepted by the config: ${accepted})` };
}

export const reasonCallUnclear = ({ doubt, undetermined }: Call): Reason | undefined => reasonOf(doubt, undetermined);

/** Why some calls that were really made could not be judged, unless the whole target could not. */
export function unclearCalls(target: TargetReport): (Reason & { calls: string })[] {
  const byText = new Map<string, Reason & { ids: string[] }>();
  for (const call of reasonUnchecked(target) ? [] : target.calls) {
    const reason = call.observed && reasonCallUnclear(call);
    if (reason) byText.set(reason.text, { ...reason, ids: [...(byText.get(reason.text)?.ids ?? []), call.id] });
  }
  return Array.from(byText.values(), ({ ids, ...reason }) => ({ ...reason, calls: listOf(ids) }));
}

const PLACES: Partial<Record<Depth, string>> = { 'dry-run': ' in the dry run', run: ' in a local run' };

/** Why an Actor's code was not checked. Undefined where it was, or where the target is no Actor. */
export function reasonCodeUnchecked({ kind, code, depth }: TargetReport): Reason | undefined {
  if (kind !== 'actor' || code?.checked) return undefined;
  const fallback = depth === 'live' ? 'only its answers on the server were seen' : 'only its schema was read';
  return reasonOf(code?.doubt, code?.reason) ?? { key: fallback, text: fallback };
}

export function codeInWords(target: TargetReport): string | undefined {
  if (target.kind !== 'actor') return undefined;
  const reason = reasonCodeUnchecked(target);
  return reason ? `Code not checked: ${reason.text}` : `Code checked${PLACES[target.depth ?? 'schema'] ?? ''}`;
}

export const shortenedInWords = (callsLeftOut: number): string =>
  `The plan was shortened: a limit left out ${plural(callsLeftOut, 'call')}`;

/** How far the check of one target went, a clause for each fact. */
export function coverageInWords(target: TargetReport): string[] {
  const shortened = target.callsLeftOut ? shortenedInWords(target.callsLeftOut) : undefined;
  const isUncalled = target.kind === 'tool' && !target.calls.some(({ observed }) => observed);
  const uncalled = isUncalled ? 'Not called: only its listing was checked' : undefined;
  return [codeInWords(target), uncalled, shortened].filter((clause) => clause !== undefined);
}
