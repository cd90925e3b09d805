import { expect, test } from 'vitest';
import { firstcall } from '../support/cli.js';
import { examplesReport, render, reportFullOf, xmlTree } from './support.js';

const casesOf = ({ children }) => children.filter(({ tag }) => tag === 'testcase');
const ending = (cases, tag) => cases.filter(({ children }) => children.some((child) => child.tag === tag));
const failures = (xml) => ending(xmlTree(xml).children.flatMap(casesOf), 'failure');

test('each target is a suite whose totals match its tests, and each error is a failure', async () => {
  const report = await examplesReport({ config: { hosts: ['all'] } });
  const xml = await render(report, 'junit');
  const suites = xmlTree(xml).children;
  expect(suites.map(({ name }) => name)).toEqual(report.targets.map(({ name }) => name));
  for (const suite of suites) {
    const cases = casesOf(suite);
    const counts = [cases, ending(cases, 'failure'), ending(cases, 'skipped')].map(({ length }) => String(length));
    expect([suite.tests, suite.failures, suite.skipped]).toEqual(counts);
    expect(new Set(cases.map(({ name }) => name)).size).toBe(cases.length);
  }
  expect(failures(xml)).toHaveLength(report.summary.errors);
});

test.each([
  ['error', 0],
  ['warning', 1],
])('with --fail-on %s, the tests fail when the command does', async (failOn, exitCode) => {
  const { stdout, code } = await firstcall([
    'examples/salary-search',
    '--no-code',
    '--format',
    'junit',
    '--fail-on',
    failOn,
  ]);
  expect([code, Math.sign(failures(stdout).length)]).toEqual([exitCode, exitCode]);
});

test('findings that the baseline knows fail nothing', async () => {
  expect(failures(await render(await examplesReport({ baseline: await examplesReport() }), 'junit'))).toEqual([]);
});

test.each([
  ['error', 'error'],
  ['undetermined', 'failure'],
])('with --fail-on %s, a target that could not be judged is marked "%s"', async (failOn, tag) => {
  const { children } = xmlTree(await render(await reportFullOf('no reason'), 'junit', { failOn }));
  expect(casesOf(children.at(-1))).toMatchObject([{ children: [{ tag, message: 'Could not tell: no reason' }] }]);
});
