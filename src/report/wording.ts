import type { HostView, TargetReport } from '../core/report.js';

export const tokensInWords = (tokens: number): string => `about ${tokens} tokens, estimated`;

export const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export type HostVerdict = HostView['verdict'] | 'call fails';

/** A host that shows the whole tool does not pass it if a call, as that host shapes it, goes wrong. */
export function hostVerdict({ findings }: TargetReport, { host, verdict }: HostView): HostVerdict {
  const hasFault = findings.some((finding) => finding.host === host && finding.severity !== 'note');
  return verdict === 'passes' && hasFault ? 'call fails' : verdict;
}

export function hostsInWords(target: TargetReport): string[] {
  return (target.hosts ?? []).map((view) => {
    const cost = view.tokens === undefined ? '' : ` (${tokensInWords(view.tokens)})`;
    return `${view.host}: ${hostVerdict(target, view)}${cost}`;
  });
}
