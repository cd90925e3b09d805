import { expect } from 'vitest';

/** What would be held against a target: its errors and warnings, and any doubt about it. */
export const faultsOf = ({ findings, undetermined, code }) => [
  ...findings
    .filter(({ severity }) => severity !== 'note')
    .map(({ severity, rule, field }) => [severity, rule, field].filter(Boolean).join(' ')),
  ...(undetermined || !code?.checked ? [`unchecked: ${undetermined ?? code?.reason}`] : []),
];

export function expectResult(target, faults, first = {}) {
  expect(faultsOf(target)).toEqual(faults);
  if (faults.length === 0) return;
  const finding = target.findings[first.at ?? 0];
  if (first.message) expect(finding.message).toMatch(first.message);
  if (first.advice) expect(finding.advice).toMatch(first.advice);
  if (first.call) expect(finding.call).toBe(first.call);
  if (first.line)
    expect(finding.location).toMatchObject({ file: expect.stringMatching(/main\.js$/), line: first.line });
  if (first.arguments)
    expect(target.calls.find(({ id }) => id === finding.call).arguments).toMatchObject(first.arguments);
}
