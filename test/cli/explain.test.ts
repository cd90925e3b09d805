import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { RULE_IDS } from '../../src/rules/index.js';
import { folderWith } from '../support/fixtures.js';
import { firstcall } from '../support/in-process.js';

test("explain prints a rule's page, from any folder", async () => {
  const { stdout } = await firstcall(['explain', 'Silent-Subject'], { cwd: folderWith() });
  expect(stdout).toBe(readFileSync('docs/rules/silent-subject.md', 'utf8'));
});

test('without a rule it lists them all', async () => {
  expect((await firstcall(['explain'])).stdout.match(/^[a-z-]+/gm)).toEqual(RULE_IDS);
});

test('an unknown rule is exit 2, with its near miss', async () => {
  const { code, stderr } = await firstcall(['explain', 'silent-subjects']);
  expect([code, stderr]).toEqual([2, expect.stringContaining('Did you mean "silent-subject"?')]);
});
