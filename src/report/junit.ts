import { type Finding, SEVERITIES, type TargetReport } from '../core/report.js';
import type { FailOn } from '../core/settings.js';
import { formatLocation } from '../json/document.js';
import { withoutSecretDefaults } from '../secrets/report.js';
import { plural } from '../text/words.js';
import { distinctNames } from './distinct-names.js';
import { evidenceLines, observedCalls, observedInBrief } from './evidence.js';
import type { Format } from './format.js';
import { type Markup, markup } from './markup.js';
import { citedCall, doubtAbout, hostInWords, tokensInWords } from './target-status.js';
import { replayCommand } from './wording.js';

interface TestCase {
  name: string;
  ending?: 'failure' | 'skipped';
  message?: string;
  details?: string;
  file?: string;
}

const caseName = ({ rule, field, host }: Finding) => [rule, field, host].filter(Boolean).join(': ');

function details(target: TargetReport, finding: Finding): string {
  const call = citedCall(target, finding);
  const replay = call && replayCommand(target, call);
  const lines = [
    `${finding.severity}: ${finding.message}`,
    finding.location && `at ${formatLocation(finding.location)}`,
    ...evidenceLines(call),
    `Fix: ${finding.advice}`,
    replay && `Replay: ${replay}`,
  ];
  return lines.filter(Boolean).join('\n');
}

function casesOf(target: TargetReport, failOn: FailOn): TestCase[] {
  const failing = SEVERITIES.slice(0, failOn === 'warning' || failOn === 'note' ? SEVERITIES.indexOf(failOn) + 1 : 1);
  const about = (finding: Finding, ending?: TestCase['ending'], preface = ''): TestCase => ({
    name: caseName(finding),
    ending,
    message: preface + finding.message,
    details: details(target, finding),
    file: finding.location?.file,
  });
  const cases = target.findings.map((finding) => {
    if (finding.baseline === 'known') return about(finding, 'skipped', 'Known from the baseline: ');
    return failing.includes(finding.severity)
      ? about(finding, 'failure')
      : about(finding, 'skipped', `Only a ${finding.severity}: `);
  });
  const doubt = doubtAbout(target);
  if (doubt) {
    const ending = failOn === 'undetermined' ? 'failure' : 'skipped';
    cases.unshift({ name: 'first call', ending, message: `Could not tell: ${doubt}` });
  } else if (!target.findings.some(({ severity }) => failing.includes(severity))) {
    cases.unshift({ name: 'first call', details: `${plural(target.calls.length, 'call')}, no error.` });
  }
  return [
    ...cases,
    ...(target.ignored ?? []).map((finding) => about(finding, 'skipped', `Ignored (${finding.reason}): `)),
    ...(target.fixed ?? []).map((finding) => ({
      name: caseName(finding),
      details: `Fixed since the baseline: ${finding.message}`,
    })),
  ];
}

const factsOf = (target: TargetReport): string[] => [
  ...(target.tokens === undefined ? [] : [`listing: ${tokensInWords(target.tokens)}`]),
  ...(target.hosts ?? []).map(hostInWords),
  ...observedCalls(target).map((call) => `call ${call.id}: ${observedInBrief(call)}`),
];

function testCase(suite: string, { name, ending, message, details, file }: TestCase): Markup {
  const body =
    ending === 'failure'
      ? markup`<failure message="${message}">${details}</failure>`
      : [ending && markup`<skipped message="${message}"/>`, details && markup`<system-out>${details}</system-out>`];
  return markup`<testcase classname="${suite}" name="${name}"${file && markup` file="${file}"`}>${body}</testcase>\n`;
}

/** A suite for each target, and a test for each finding. The root has no totals, so that it streams. */
export const junit: Format = ({ failOn = 'error' }) => {
  // CI systems merge the tests that share a name.
  const suiteName = distinctNames();
  return {
    begin: () => '<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="firstcall">\n',
    target(given) {
      const target = withoutSecretDefaults(given);
      const suite = suiteName(target.name);
      const testName = distinctNames();
      const cases = casesOf(target, failOn);
      const count = (ending: TestCase['ending']) => cases.filter((test) => test.ending === ending).length;
      const totals = markup`tests="${cases.length}" failures="${count('failure')}" errors="0" skipped="${count('skipped')}"`;
      const tests = cases.map((test) => testCase(suite, { ...test, name: testName(test.name) }));
      const facts = factsOf(target);
      const output = facts.length > 0 && markup`<system-out>${facts.join('\n')}</system-out>\n`;
      return markup`<testsuite name="${suite}" ${totals}>\n${tests}${output}</testsuite>\n`.text;
    },
    end: () => '</testsuites>\n',
  };
};
