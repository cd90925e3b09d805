import type { HostView, TargetReport } from '../core/report.js';
import type { Examination } from '../core/rule.js';
import { type Assessment, assessHosts, listingOf, unseenAnswer } from './assess.js';
import { HOST_NAMES, HOSTS } from './profiles.js';
import { estimateTokens } from './tokens.js';

export { HOST_NAMES };

function viewOf({ host, view }: Assessment, examination: Examination): HostView {
  if (!view.tool || !unseenAnswer(examination, host)) return view;
  return { ...view, verdict: 'hides', losses: [...view.losses, { what: 'the text of its answers' }] };
}

export function describeHosts(examination: Examination): Pick<TargetReport, 'tokens' | 'hosts' | 'rejectedBy'> {
  const listing = listingOf(examination);
  if (!listing) return {};
  const hosts = assessHosts(examination).map((assessment) => viewOf(assessment, examination));
  return {
    tokens: estimateTokens(listing.tool),
    hosts: hosts.length > 0 ? hosts : undefined,
    rejectedBy: HOST_NAMES.filter((name) => HOSTS[name].refusals.some(({ find }) => find(listing).length > 0)),
  };
}
