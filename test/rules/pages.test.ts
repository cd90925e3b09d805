import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { RULE_IDS, rules } from '../../src/rules/index.js';

const pages = readdirSync('docs/rules').map((name) => name.replace(/\.md$/, ''));

test('every rule has a page, and every page a rule', () => {
  expect(pages.toSorted()).toEqual(RULE_IDS.toSorted());
});

test.each(pages)('the page of %s opens with its id and severity', (id) => {
  const [title, , opening] = readFileSync(`docs/rules/${id}.md`, 'utf8').split('\n');
  expect(title).toBe(`# ${id}`);
  expect(opening).toContain(rules[id].severity);
});
