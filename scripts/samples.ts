import { check, loadTargets, renderReport } from '../src/index.js';

/** The committed reports of examples/, with their formats. */
export const SAMPLES = { 'reports/report.html': 'html', 'reports/findings.csv': 'csv' } as const;

const invocation = { program: ['node', 'dist/cli.js'], folder: 'a built checkout of firstcall' };

export async function sampleText(file: keyof typeof SAMPLES): Promise<string> {
  const report = await check(await loadTargets(['examples']), { config: { hosts: ['all'] } });
  return renderReport(report, SAMPLES[file], { invocation });
}
