import type { Finding, TargetReport } from '../../core/report.js';
import { formatLocation } from '../../json/document.js';
import { replayCommand } from '../commands.js';
import { type Reason, reasonCodeUnchecked, reasonUnchecked, unclearCalls } from '../coverage.js';
import { citedCall, evidenceLines, excerptLines, observedCalls, observedInBrief } from '../evidence.js';
import type { FormatOptions } from '../format.js';
import { isListed } from '../listed.js';
import { type Digest, digestOf, isGeneralNote } from '../target-status.js';
import { type HostVerdict, hostVerdict } from '../wording.js';

/** The indent and the longest label, so that an input, a row or a log takes one line. */
const EVIDENCE_MARGIN = 18;

export interface Entry extends Pick<Finding, 'severity' | 'rule' | 'message' | 'advice'> {
  isAboutSubject: boolean;
  place?: string;
  excerpt: ReturnType<typeof excerptLines>;
  evidence: string[];
  /** For a live tool, whose calls cannot be planned again offline. */
  replay?: string;
}

/** All that the terminal keeps of a target until the end, when it knows which are the worst. */
export interface Piece extends Digest {
  entries: Entry[];
  /** The rule of each note that is counted and not listed. */
  notes: string[];
  generalNote?: string;
  unchecked?: Reason;
  unclear: ReturnType<typeof unclearCalls>;
  hasSource: boolean;
  codeUnchecked?: Reason;
  callsLeftOut?: number;
  fixed: string[];
  made: string[];
  hosts: { host: string; verdict: HostVerdict; tokens: number }[];
}

export function pieceOf(target: TargetReport, options: FormatOptions): Piece {
  const { width = 80, verbose } = options;
  function entry(finding: Finding): Entry {
    const { severity, rule, message, advice, location } = finding;
    const call = citedCall(target, finding);
    return {
      severity,
      rule,
      message,
      advice,
      isAboutSubject: target.fields.some(({ name, kind }) => name === finding.field && kind === 'subject'),
      place: location && formatLocation(location),
      excerpt: excerptLines(finding),
      evidence: evidenceLines(call, verbose ? undefined : width - EVIDENCE_MARGIN),
      replay: call && target.kind === 'tool' ? replayCommand(target, call, options) : undefined,
    };
  }
  const unlisted = options.rules ? [] : target.findings.filter((finding) => !isListed(finding, options));
  return {
    ...digestOf(target),
    entries: target.findings.filter((finding) => isListed(finding, options)).map(entry),
    notes: unlisted.filter((finding) => finding.severity === 'note' && !isGeneralNote(finding)).map(({ rule }) => rule),
    generalNote: unlisted.find(isGeneralNote)?.rule,
    unchecked: reasonUnchecked(target),
    unclear: unclearCalls(target),
    hasSource: target.code !== undefined,
    codeUnchecked: reasonCodeUnchecked(target),
    callsLeftOut: target.callsLeftOut,
    fixed: (target.fixed ?? []).map(({ rule, field }) => `${rule}${field ? ` on "${field}"` : ''}`),
    made: (verbose ? observedCalls(target) : []).map((call) => `${call.id}: ${observedInBrief(call)}`),
    hosts: (target.hosts ?? []).map((view) => ({
      host: view.host,
      verdict: hostVerdict(target, view),
      tokens: view.tokens ?? 0,
    })),
  };
}
