import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { chargedUsd, minimumUsd, pricingInForce, runBounds } from '../../src/apify/pricing.js';

const actorWith = (pricing) => ({ pricingInfos: pricing && [pricing], defaultRunOptions: { memoryMbytes: 2048 } });
const limits = { maxUsd: 0.5, timeoutSecs: 90 };
const perResult = (...prices) => ({
  pricingModel: 'PRICE_PER_DATASET_ITEM',
  tieredPricing: Object.fromEntries(prices.map((price, at) => [`TIER${at}`, { tieredPricePerUnitUsd: price }])),
});

test('the pricing in force is the latest that has started, in any order', () => {
  const [past, present, future] = ['2020', '2021', '2999'].map((startedAt) => ({ pricingModel: 'FREE', startedAt }));
  expect(pricingInForce({ pricingInfos: [future, present, past] })).toBe(present);
});

test('a sum is promised for pay per event', () => {
  expect(runBounds(actorWith({ pricingModel: 'PAY_PER_EVENT' }), limits)).toEqual({
    options: { timeout: 90, maxTotalChargeUsd: 0.5 },
    capHolds: true,
    words: 'at most $0.5',
  });
});

test.each([
  [undefined, 'no cap in dollars'],
  [{ pricingModel: 'FREE' }, 'no cap in dollars'],
  [{ pricingModel: 'FLAT_PRICE_PER_MONTH', pricePerUnitUsd: 30 }, 'no cap in dollars'],
  [{ pricingModel: 'PAY_PER_EVENT', isPPEPlatformUsagePaidByUser: true }, 'events up to $0.5, and no cap on proxy'],
  [perResult(0.01, 0.02), '25 billed results at up to $0.02 each'],
])('no sum is promised for %j', (pricing, said) => {
  const { options, capHolds, words } = runBounds(actorWith(pricing), limits);
  expect(capHolds).toBe(false);
  expect(options).toMatchObject({ timeout: 90, memory: 2048 });
  expect(words).toContain('at most 90 s at 2048 MB (0.05 compute units)');
  expect(words).toContain(said);
  expect(words).not.toContain('at most $');
});

test('the billed results fit under maxUsd at every tier', async () => {
  const dollars = fc.integer({ min: 1, max: 100_000 }).map((count) => count / 100_000);
  await fc.assert(
    fc.property(fc.array(dollars, { minLength: 1 }), dollars, (prices, extra) => {
      const actor = actorWith(perResult(...prices));
      const maxUsd = minimumUsd(actor) + extra;
      const { maxItems } = runBounds(actor, { maxUsd, timeoutSecs: 1 }).options;
      for (const price of prices) expect(maxItems * price).toBeLessThan(maxUsd + 1e-9);
      expect((maxItems + 1) * Math.max(...prices)).toBeGreaterThan(maxUsd);
    }),
    { seed: 1 },
  );
});

test('tiered events count at their highest price', () => {
  const eventTieredPricingUsd = { FREE: { tieredEventPriceUsd: 0.25 }, GOLD: { tieredEventPriceUsd: 0.1 } };
  const pricingPerEvent = { actorChargeEvents: { row: { eventTieredPricingUsd } } };
  const pricingInfo = { pricingModel: 'PAY_PER_EVENT', pricingPerEvent };
  expect(chargedUsd({ pricingInfo, chargedEventCounts: { row: 4 } })).toBe(1);
});
