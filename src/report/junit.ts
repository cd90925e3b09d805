import { type Finding, SEVERITIES, type TargetReport } from '../core/report.js';
import { isUnchecked } from '../engine/summary.js';
import { formatLocation } from '../json/document.js';
import { plural } from '../text/words.js';
import { earlierInWords, modelledServerOf } from './answer.js';
import { replayCommand } from './commands.js';
import { coverageInWords, reasonUnchecked } from './coverage.js';
import { distinctNames } from './distinct-names.js';
import { citedCall, evidenceLines, observedCalls, observedInBrief } from './evidence.js';
import type { Format, FormatOptions } from './format.js';
import { markup } from './markup.js';
import { digestOf, STATUS_LABELS } from './target-status.js';
import { hostsInWords, tokensInWords } from './wording.js';

interface TestCase {
  name: string;
  ending?: 'failure' | 'error' | 'skipped';
  message?: string;
  details?: string;
  file?: string;
}

const caseName = ({ rule, field, host }: Finding) => [rule, field, host].filter(Boolean).join(': ');

function details(target: TargetReport, finding: Finding, options: FormatOptions): string {
  const call = citedCall(target, finding);
  const replay = call && replayCommand(target, call, options);
  const lines = [
    `${finding.severity}: ${finding.message}`,
    finding.location && `at ${formatLocation(finding.location)}`,
    ...evidenceLines(call),
    `Fix: ${finding.advice}`,
    replay && `Replay: ${replay}`,
  ];
  return lines.filter(Boolean).join('\n');
}

function casesOf(target: TargetReport, options: FormatOptions): TestCase[] {
  const { failOn = 'error' } = options;
  const failing = SEVERITIES.slice(0, failOn === 'warning' || failOn === 'note' ? SEVERITIES.indexOf(failOn) + 1 : 1);
  const about = (finding: Finding, ending?: TestCase['ending'], preface = ''): TestCase => ({
    name: caseName(finding),
    ending,
    message: preface + finding.message,
    details: details(target, finding, options),
    file: finding.location?.file,
  });
  const cases = target.findings.map((finding) => {
    if (finding.baseline === 'known') return about(finding, 'skipped', `Known from ${earlierInWords(options)}: `);
    return failing.includes(finding.severity)
      ? about(finding, 'failure')
      : about(finding, 'skipped', `Only a ${finding.severity}: `);
  });
  const unchecked = reasonUnchecked(target);
  if (unchecked) {
    const ending = !isUnchecked(target) ? 'skipped' : failOn === 'undetermined' ? 'failure' : 'error';
    cases.unshift({ name: 'first call', ending, message: `Could not tell: ${unchecked.text}` });
  } else if (!target.findings.some(({ severity }) => failing.includes(severity))) {
    cases.unshift({ name: 'first call', details: `${plural(target.calls.length, 'call')}, no error.` });
  }
  return [
    ...cases,
    ...(target.ignored ?? []).map((finding) => about(finding, 'skipped', `Ignored (${finding.reason}): `)),
    ...(target.fixed ?? []).map((finding) => ({
      name: caseName(finding),
      details: `Fixed since ${earlierInWords(options)}: ${finding.message}`,
    })),
  ];
}

const factsOf = (target: TargetReport, options: FormatOptions): string[] => [
  `result: ${STATUS_LABELS[digestOf(target).status]}`,
  ...coverageInWords(target),
  ...(target.kind === 'actor' ? [`modelled server: ${modelledServerOf(options)}`] : []),
  ...(target.tokens === undefined ? [] : [`listing: ${tokensInWords(target.tokens)}`]),
  ...hostsInWords(target),
  ...observedCalls(target).map((call) => `call ${call.id}: ${observedInBrief(call)}`),
];

/** A test without the start of its tag, which holds the suite's name. */
function testCase({ name, ending, message, details, file }: TestCase): string {
  const body =
    ending === 'failure' || ending === 'error'
      ? markup`<${ending} message="${message}">${details}</${ending}>`
      : [ending && markup`<skipped message="${message}"/>`, details && markup`<system-out>${details}</system-out>`];
  return markup`name="${name}"${file && markup` file="${file}"`}>${body}</testcase>\n`.text;
}

interface Suite {
  name: string;
  totals: string;
  tests: string[];
  output: string;
}

function suiteOf(target: TargetReport, options: FormatOptions): Suite {
  const testName = distinctNames();
  const cases = casesOf(target, options);
  const count = (ending: TestCase['ending']) => cases.filter((test) => test.ending === ending).length;
  return {
    name: target.name,
    totals: `tests="${cases.length}" failures="${count('failure')}" errors="${count('error')}" skipped="${count('skipped')}"`,
    tests: cases.map((test) => testCase({ ...test, name: testName(test.name) })),
    output: markup`<system-out>${factsOf(target, options).join('\n')}</system-out>\n`.text,
  };
}

/** A suite for each target, and a test for each finding. The root has no totals, so that it streams. */
export const junit: Format<Suite> = (options) => {
  // CI systems merge the tests that share a name.
  const distinctSuite = distinctNames();
  return {
    begin: () => '<?xml version="1.0" encoding="UTF-8"?>\n<testsuites name="firstcall">\n',
    prepare: (target) => suiteOf(target, options),
    add({ name, totals, tests, output }) {
      const suite = markup`${distinctSuite(name)}`.text;
      const cases = tests.map((test) => `<testcase classname="${suite}" ${test}`);
      return `<testsuite name="${suite}" ${totals}>\n${cases.join('')}${output}</testsuite>\n`;
    },
    end: () => '</testsuites>\n',
  };
};
