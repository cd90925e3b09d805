import { expect, test } from 'vitest';
import { blameStandIns } from '../../src/run/python/blame.js';

const [input, request, row, stop] = ['input', 'first-request', 'row', 'stop'].map((kind) => ({ kind }));
const given = (member) => ({ kind: 'stand-in', use: 'given', member });
const failure = { kind: 'end', isFailure: true, error: null, python: [3, 11] };
const parsed = given('bs4.Tag.select');
const doubt = { code: 'package-stood-in', data: { name: 'bs4', member: 'bs4.Tag.select' } };

test.each([
  ['a stand-in that was handed values', [input, parsed, failure], doubt],
  ['none that had them before the input', [parsed, input, failure], undefined],
  ['no logger', [input, given('loguru.logger.info'), failure], undefined],
])('a failure is blamed on %s', (_, events, expected) => {
  expect(blameStandIns(events, { hasRealAnswers: false })).toEqual({ events, doubt: expected });
});

test.each([row, failure, stop])('a run is cut off at its $kind once an answer went into a stand-in', (last) => {
  const before = [input, request, row, parsed];
  const events = [...before, stop];
  expect(blameStandIns([...before, last, row], { hasRealAnswers: false })).toEqual({ events, doubt: undefined });
  expect(blameStandIns([...before, last, row], { hasRealAnswers: true })).toEqual({ events, doubt });
});
