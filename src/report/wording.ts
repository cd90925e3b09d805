import type { Verdict } from '../apify/model.js';
import type { Call, Summary, TargetReport } from '../core/report.js';
import { safeJson, shellWord } from '../text/escape.js';
import { plural } from '../text/words.js';

export const VERDICT_LABELS: Record<Verdict, string> = {
  accepted: 'accepted',
  'rejected-by-server': 'refused by the server',
  'rejected-by-platform': 'refused by the platform',
};

/** `firstcall call --id` plans these again by itself. The others need a host, a run or a user's own probe. */
const PLANNED_ANEW =
  /^(prefill|empty|no-arguments|minimal|shown|omitted|blank|null|past-limit|near-miss|unlisted-value|special-name|configured)$/;

/** The command that traces an Actor's call offline. */
export function replayCommand(target: TargetReport, { id, probe, route, arguments: args }: Call): string | undefined {
  if (target.kind !== 'actor') return undefined;
  const where = target.path?.replace(/^-/, './-') ?? `apify:${target.name}`;
  const flags =
    PLANNED_ANEW.test(probe) || !args
      ? ['--id', id]
      : ['--args', safeJson(args), ...(route === 'tool' ? [] : ['--route', route])];
  return ['firstcall', 'call', where, ...flags].map(shellWord).join(' ');
}

/** The totals, a sentence each. */
export function totalsInWords(summary: Summary): string[] {
  const { targets, calls, failing, errors, warnings, notes, undetermined, ignored, baseline, rejectedByHosts } =
    summary;
  const fresh = baseline && baseline.error + baseline.warning + baseline.note;
  return [
    `${plural(targets, 'target')}, ${plural(calls, 'call')}: ${plural(errors, 'error')}, ${plural(warnings, 'warning')}, ${plural(notes, 'note')}.`,
    failing > 0 && `${failing} of ${targets} ${failing === 1 ? 'has' : 'have'} an error.`,
    undetermined > 0 && `Could not tell for ${undetermined}.`,
    ignored > 0 && `The config ignores ${plural(ignored, 'finding')}.`,
    baseline && `Against the baseline: ${fresh} new, ${baseline.known} known, ${baseline.fixed} fixed.`,
    rejectedByHosts > 0 && `${plural(rejectedByHosts, 'tool')} would be rejected by some agent host (see --host).`,
  ].filter((sentence) => typeof sentence === 'string');
}
