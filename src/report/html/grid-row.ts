import { type Call, SEVERITIES, type TargetReport } from '../../core/report.js';
import { type Ending, isPredicted } from '../endings.js';
import { type Markup, markup } from '../markup.js';
import { doubtAbout, headlineEndings, type Tally, tallyOf } from '../target-status.js';
import { figure, HOST_TONES, pill, TONES, type Tone } from './parts.js';

/** All that the overview keeps of a target until the columns are known. */
export interface GridRow extends Tally {
  id: string;
  name: string;
  path?: string;
  isInDoubt: boolean;
  endings: Map<string, Ending>;
  rules: string[];
  fresh: number;
  fixed: number;
  tokens?: number;
  probes: Map<string, Markup>;
  hosts: Map<string, Markup>;
}

const isAnswered = (call: Call) =>
  call.observed ? ['succeeded', 'empty', 'refused', 'failed'].includes(call.observed.outcome) : isPredicted(call);

/** The worst of a probe's calls. A refusal that no finding cites is how a wrong call should end. */
function probeTone(target: TargetReport, calls: Call[]): Tone {
  const ids = new Set<string | undefined>(calls.map(({ id }) => id));
  const citing = target.findings.filter(({ call }) => ids.has(call));
  const worst = SEVERITIES.find((severity) => citing.some((finding) => finding.severity === severity));
  return worst ?? (calls.every(isAnswered) ? 'clean' : 'undetermined');
}

const TONE_WORDS: Partial<Record<Tone, string>> = { clean: 'no finding', undetermined: 'not known' };

function probeCell(target: TargetReport, calls: Call[], headline: Ending | undefined): Markup {
  if (headline) return markup`<td>${pill(TONES[headline.tone], headline.label)}</td>`;
  const tone = probeTone(target, calls);
  return markup`<td><u class="${tone}" title="${TONE_WORDS[tone] ?? tone}"></u></td>`;
}

export function gridRow(target: TargetReport, id: string): GridRow {
  const byProbe = new Map<string, Call[]>();
  for (const call of target.calls) byProbe.get(call.probe)?.push(call) ?? byProbe.set(call.probe, [call]);
  const endings = headlineEndings(target);
  const hostCells = (target.hosts ?? []).map(({ host, verdict, tokens }): [string, Markup] => [
    host,
    markup`<td class="host">${pill(HOST_TONES[verdict], verdict)}${tokens !== undefined && markup`<small>~${figure(tokens)}</small>`}</td>`,
  ]);
  return {
    ...tallyOf(target),
    id,
    name: target.name,
    path: target.path,
    isInDoubt: doubtAbout(target) !== undefined,
    endings,
    rules: [...new Set(target.findings.map(({ rule }) => rule))],
    fresh: target.findings.filter(({ baseline }) => baseline === 'new').length,
    fixed: target.fixed?.length ?? 0,
    tokens: target.tokens,
    probes: new Map(Array.from(byProbe, ([probe, calls]) => [probe, probeCell(target, calls, endings.get(probe))])),
    hosts: new Map(hostCells),
  };
}
