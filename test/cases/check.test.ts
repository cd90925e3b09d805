import { expect, test } from 'vitest';
import { check, loadTargets } from '../../src/index.js';
import { folderWith } from '../support/fixtures.js';
import { actorWith, CASES } from './actors.js';
import { expectResult, faultsOf } from './expectations.js';

const checked = async (name, options = {}) =>
  (await check(await loadTargets(folderWith(actorWith(name, CASES[name]))), options)).targets[0];

test.each(Object.keys(CASES))('%s', async (name) =>
  expectResult(await checked(name), CASES[name].faults, CASES[name].first),
);

test.each([
  ['one-of', 'warning no-subject id'],
  ['past-prefill', 'warning prefill-fails checkin'],
  ['default-in-english', 'warning silent-subject searchTerm'],
])('without its code, %s gets %s', async (name, fault) => {
  expect(faultsOf(await checked(name, { code: false }))).toEqual([fault, 'unchecked: only schemas were asked for']);
});
