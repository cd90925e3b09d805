import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { csvRows, FORMAT_NAMES, HOSTILE, render, reportFullOf, xmlTree } from './support.js';

const CONTROL = /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/u;
const SHEETS = ['csv', 'calls.csv', 'fields.csv'];

const tagsIn = (html) => new Set(Array.from(html.matchAll(/<([a-z][a-z\d]*)/gi), ([, tag]) => tag));
const descendants = ({ tag, children }) => [tag, ...children.flatMap(descendants)];
const withoutCodeSpans = (markdown) =>
  markdown.replace(/\\.|(`+)(?!`).*?(?<!`)\1(?!`)/g, (match, fence) => (fence ? '' : match));

async function expectOnlyText(text) {
  const report = await reportFullOf(text);
  const output = {};
  for (const name of FORMAT_NAMES) {
    output[name] = await render(report, name);
    expect(SHEETS.includes(name) ? output[name].replaceAll('\r\n', '') : output[name], name).not.toMatch(CONTROL);
  }
  for (const name of SHEETS) {
    const rows = csvRows(output[name]);
    expect(new Set(rows.map((row) => row.length)).size, name).toBe(1);
    expect(
      rows.flat().filter((cell) => /^[=+\-@\t\r]/.test(cell)),
      name,
    ).toEqual([]);
  }
  expect(JSON.parse(output.json).targets[0].fields[0].declared.title).toBe(text);
  expect(JSON.parse(output.sarif).runs[0].results.length).toBe(
    report.targets.flatMap((t) => t.findings).filter(({ rule }) => rule !== 'value-rewritten').length,
  );
  expect(['testsuites', 'testsuite', 'testcase', 'failure', 'error', 'skipped', 'system-out']).toEqual(
    expect.arrayContaining(descendants(xmlTree(output.junit))),
  );
  expect(tagsIn(output.html)).not.toContain('img');
  expect(output.html.match(/<script/g)).toHaveLength(1);
  const live = withoutCodeSpans(output.markdown).replace(/\\./g, '');
  expect(live).not.toMatch(/[<>[\]`@]|:\/\/|^# /m);
  for (const line of output.github.trimEnd().split('\n'))
    expect(line).toMatch(/^::(error|warning|notice) (\w+=[^:,]*,?)+::/);
  return output;
}

describe('text stays text in every format', () => {
  test.each(Object.entries(HOSTILE))('%s', async (_, text) => {
    await expectOnlyText(text);
  });

  test('any mixture of the characters that some format acts on', async () => {
    const pieces = [...'<>&"\'`|\\[]()*_=+-@#;, \t\r\n\0\x1b\x85\u2028\ufffe', '\ud800', 'a', '検', '<img ', '://'];
    const text = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 12 }).map((parts) => parts.join(''));
    await fc.assert(
      fc.property(text, async (mixture) => void (await expectOnlyText(mixture))),
      { numRuns: 40 },
    );
  });

  test('non-Latin text arrives unchanged, and a CSV file tells Excel that it is UTF-8', async () => {
    const output = await expectOnlyText(HOSTILE.foreign);
    for (const name of FORMAT_NAMES) expect(output[name], name).toContain(HOSTILE.foreign);
    for (const name of SHEETS) expect(output[name][0]).toBe('\ufeff');
  });

  test('a formula keeps its words behind an apostrophe', async () => {
    const { csv } = await expectOnlyText(HOSTILE.formula);
    expect(csvRows(csv).flat()).toContain(`'${HOSTILE.formula}`);
  });

  test('a bar in a name adds no column to a Markdown table', async () => {
    const markdown = await render(await reportFullOf('a|b\\|c'), 'markdown');
    const table = markdown.split('\n\n').find((block) => block.startsWith('| Target'));
    expect(new Set(table.split('\n').map((line) => line.split(/(?<!\\)\|/).length))).toEqual(new Set([11]));
  });
});
