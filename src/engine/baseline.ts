import type { Finding, TargetReport } from '../contracts/report.js';

/** The part of an earlier report that a comparison needs. */
export interface Baseline {
  targets: Pick<TargetReport, 'name' | 'path' | 'findings'>[];
}

/** What makes a finding the same one in a later run of one target. No line number is part of it. */
export function findingKey({ rule, severity, field, host, call, message }: Finding): string {
  const detail = rule === 'invalid-schema' ? message : rule === 'unexpected-verdict' ? call : undefined;
  return JSON.stringify([rule, severity, field, host, detail]);
}

/** Makes a function that marks a target's findings as new or known, and lists those that are gone. */
export function baselineMarker(baseline: Baseline): (target: TargetReport) => TargetReport {
  const earlierByName = new Map<string, Baseline['targets']>();
  for (const target of baseline.targets)
    earlierByName.set(target.name, [...(earlierByName.get(target.name) ?? []), target]);

  return (target) => {
    // Only the path tells namesakes apart, but a target whose name is its own may move.
    const namesakes = earlierByName.get(target.name) ?? [];
    const earlier = namesakes.length === 1 ? namesakes[0] : namesakes.find(({ path }) => path === target.path);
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
