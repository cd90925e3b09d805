import { expect, test } from 'vitest';
import { loadTargets, runActors } from '../../src/index.js';
import { project } from '../run/actors.js';
import { actorWith, CASES } from './actors.js';
import { expectResult } from './expectations.js';

// Each case takes a dozen runs of the real SDK, so all of them are run only when asked for.
const names = process.env.FIRSTCALL_ALL_CASES
  ? Object.keys(CASES)
  : ['one-of', 'default-wins', 'exit-in-finally', 'syntax-error'];

test.each(names)('%s', async (name) => {
  const { faults, run = faults, first } = CASES[name];
  const { targets } = await runActors(await loadTargets(project(actorWith(name, CASES[name]))));
  expectResult(targets[0], run, first);
  expect(targets[0].depth).toBe('run');
});
