import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, test } from 'vitest';
import { check, loadTargets } from '../../src/index.ts';
import { CORPUS } from '../support/fixtures.ts';

test('the estimate of tokens is close to a real tokenizer on the corpus', async () => {
  const { targets } = await check(await loadTargets([`${CORPUS}/actors`]));
  const ratios = targets
    .filter(({ tool }) => tool)
    .map(({ tokens, tool: { name, description, inputSchema } }) => {
      return tokens / countTokens(JSON.stringify({ name, description, inputSchema }));
    })
    .sort((a, b) => a - b);
  const [least, low, median, high, most] = [0, 0.05, 0.5, 0.95, 1].map(
    (share) => ratios[Math.round(share * (ratios.length - 1))],
  );
  console.log(`estimate / count over ${ratios.length} tools:`, { least, low, median, high, most });
  expect(Math.abs(median - 1)).toBeLessThan(0.05);
  expect(low).toBeGreaterThan(0.8);
  expect(high).toBeLessThan(1.2);
});
