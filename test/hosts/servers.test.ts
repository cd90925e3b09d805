import { expect, test } from 'vitest';
import { check } from '../../src/index.ts';
import { toolTargets } from '../../src/sources/listing.ts';

/** The `host-rejects` findings of a server with these tools, as [tool's position, host, severity]. */
async function rejections(names, server = undefined, hosts = ['all']) {
  const entries = names.map((name) => ({
    name,
    description: 'Finds.',
    inputSchema: { type: 'object', properties: {} },
  }));
  const { targets } = await check(toolTargets(entries, server), { config: { hosts } });
  return targets.flatMap(({ findings }, at) =>
    findings.filter(({ rule }) => rule === 'host-rejects').map(({ host, severity }) => [at, host, severity]),
  );
}

test("the server's own name counts towards a limit on the joined name", async () => {
  expect(await rejections(['t'.repeat(33)])).toEqual([]);
  expect(await rejections(['t'.repeat(33)], 's'.repeat(27))).toEqual([]);
  expect(await rejections(['t'.repeat(33)], 's'.repeat(34))).toEqual([[0, 'cursor', 'warning']]);
  expect(await rejections(['t'.repeat(60)], 's'.repeat(62), ['claude-code'])).toEqual([[0, 'claude-code', 'error']]);
});

test('too many tools are reported once for each host', async () => {
  const names = Array.from({ length: 130 }, (_, at) => `tool_${at}`);
  expect(await rejections(names.slice(0, 80))).toEqual([]);
  expect(await rejections(names)).toEqual([
    [80, 'cursor', 'warning'],
    [128, 'vscode', 'warning'],
    [128, 'openai-strict', 'warning'],
  ]);
});

test('names that collide once a host has cut or rewritten them', async () => {
  const hosts = ['vscode', 'gemini-cli'];
  const long = 'x'.repeat(30);
  expect(await rejections(['a.b', 'a_b'], 'notes', hosts)).toEqual([[1, 'vscode', 'error']]);
  expect(await rejections([`${long}${long}a`, `${long}${long}b`], 'notes', hosts)).toEqual([[1, 'vscode', 'error']]);
  expect(await rejections([`${long}a${long}`, `${long}b${long}`], 'notes', hosts)).toEqual([
    [1, 'gemini-cli', 'error'],
  ]);
});
