import { type Call, SEVERITIES, type Severity, type TargetReport } from '../../core/report.js';
import { reasonCodeUnchecked, reasonUnchecked } from '../coverage.js';
import { isPredicted } from '../endings.js';
import { type Digest, digestOf, isGeneralNote } from '../target-status.js';
import { type HostVerdict, hostVerdict } from '../wording.js';
import type { Tone } from './parts.js';

/** All that the overview keeps of a target until the columns are known. */
export interface GridRow extends Digest {
  /** The filters that it passes, besides that of its status. */
  marks: ('unreadable' | 'code-unchecked' | 'shortened' | 'new' | 'fixed')[];
  isInDoubt: boolean;
  /** No agent will meet it as it stands, so none of its cells is green. */
  isUnbuildable?: true;
  /** The worst severity of each rule that it breaks. */
  rules: Map<string, Severity>;
  generalNote?: string;
  fresh: number;
  fixed: number;
  tokens?: number;
  probes: Map<string, Tone>;
  hosts: Map<string, { verdict: HostVerdict; tokens?: number }>;
  /** The hosts in which something goes wrong, chosen or not. */
  affectedHosts: string[];
}

const ANSWERED = new Set(['succeeded', 'requested', 'accepted', 'empty', 'refused', 'failed', 'crashed']);

const isAnswered = (call: Call) => (call.observed ? ANSWERED.has(call.observed.outcome) : isPredicted(call));

const WORST_FIRST: Tone[] = [...SEVERITIES, 'undetermined', 'clean'];

/** The worst of each probe's calls. A refusal that no finding cites is how a wrong call should end. */
function probeTones({ calls }: TargetReport, findings: TargetReport['findings']): Map<string, Tone> {
  const cited = new Map(findings.toReversed().map(({ call, severity }) => [call, severity]));
  const tones = new Map<string, Tone>();
  for (const call of calls) {
    const tone = cited.get(call.id) ?? (isAnswered(call) ? 'clean' : 'undetermined');
    const worst = tones.get(call.probe);
    if (!worst || WORST_FIRST.indexOf(tone) < WORST_FIRST.indexOf(worst)) tones.set(call.probe, tone);
  }
  return tones;
}

export function gridRow(target: TargetReport): GridRow {
  const findings = target.findings.filter((finding) => !isGeneralNote(finding));
  const hosts = new Map(
    target.hosts?.map((view) => [view.host, { verdict: hostVerdict(target, view), tokens: view.tokens }]),
  );
  const troubled = [...hosts].flatMap(([host, { verdict }]) => (verdict === 'passes' ? [] : host));
  const fresh = findings.filter(({ baseline }) => baseline === 'new').length;
  const fixed = target.fixed?.length ?? 0;
  const marks = [
    target.kind === 'unreadable' && 'unreadable',
    reasonCodeUnchecked(target) !== undefined && 'code-unchecked',
    Boolean(target.callsLeftOut) && 'shortened',
    fresh > 0 && 'new',
    fixed > 0 && 'fixed',
  ] as const;
  return {
    ...digestOf(target),
    marks: marks.filter((mark) => mark !== false),
    isInDoubt: reasonUnchecked(target) !== undefined,
    isUnbuildable: target.isUnbuildable,
    rules: new Map(findings.toReversed().map(({ rule, severity }) => [rule, severity])),
    generalNote: target.findings.find(isGeneralNote)?.rule,
    fresh,
    fixed,
    tokens: target.tokens,
    probes: probeTones(target, findings),
    hosts,
    affectedHosts: [...new Set([...troubled, ...(target.rejectedBy ?? [])])],
  };
}

/** A row with the id of its target on the page. */
export type LinkedRow = GridRow & { id: string };
