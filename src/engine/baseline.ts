import type { Finding, TargetReport } from '../core/report.js';

/** The part of an earlier report that a comparison needs. */
export interface Baseline {
  targets: Pick<TargetReport, 'name' | 'path' | 'findings'>[];
}

/** What makes a finding the same one in a later run of one target. No line number is part of it. */
export function findingKey({ rule, severity, field, host, call, message }: Finding): string {
  const detail = rule === 'invalid-schema' ? message : rule === 'unexpected-verdict' ? call : undefined;
  return JSON.stringify([rule, severity, field, host, detail]);
}

type Earlier = Baseline['targets'][number];

/** A target may have moved, or have another owner. Each earlier one serves once, so a new copy of it is new. */
function earlierFinder({ targets }: Baseline): (target: TargetReport) => Earlier | undefined {
  const withoutOwner = (name: string) => name.slice(name.indexOf('/') + 1);
  const byName = new Map<string, Earlier[]>();
  for (const target of targets) {
    const key = withoutOwner(target.name);
    byName.set(key, [...(byName.get(key) ?? []), target]);
  }
  const taken = new Set<Earlier>();
  return ({ name, path }) => {
    const namesakes = byName.get(withoutOwner(name)) ?? [];
    const free = namesakes.filter((earlier) => !taken.has(earlier));
    const earlier =
      free.find((earlier) => earlier.name === name && earlier.path === path) ??
      free.find((earlier) => path !== undefined && earlier.path === path) ??
      (namesakes.length === 1 ? free.find((earlier) => earlier.name === name) : undefined);
    if (earlier) taken.add(earlier);
    return earlier;
  };
}

/** Makes a function that marks a target's findings as new or known, and lists those that are gone. */
export function baselineMarker(baseline: Baseline): (target: TargetReport) => TargetReport {
  const earlierOf = earlierFinder(baseline);
  return (target) => {
    const earlier = earlierOf(target);
    const unmatched = new Map<string, Finding[]>();
    for (const finding of earlier?.findings ?? []) {
      unmatched.set(findingKey(finding), [...(unmatched.get(findingKey(finding)) ?? []), finding]);
    }
    const wasThere = (finding: Finding) => unmatched.get(findingKey(finding))?.shift() !== undefined;
    const findings = target.findings.map(
      (finding): Finding => ({ ...finding, baseline: wasThere(finding) ? 'known' : 'new' }),
    );
    target.ignored?.forEach(wasThere);
    const wasJudged = !target.undetermined && target.tool !== undefined;
    return { ...target, findings, fixed: wasJudged ? [...unmatched.values()].flat() : [] };
  };
}
