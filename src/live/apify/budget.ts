import type { Actor } from 'apify-client';

/** Sums are kept in whole millionths of a dollar, so that rounding cannot overdraw the budget. */
const PER_DOLLAR = 1_000_000;
/** A lower cap would cut most runs short, and so pay for nothing. */
const LEAST_USEFUL_USD = 0.05;

export type Pricing = NonNullable<Actor['pricingInfos']>[number];

/** The pricing in force. The list may hold one that is yet to start. */
export const pricingOf = ({ pricingInfos = [] }: Actor): Pricing | undefined =>
  pricingInfos.findLast(({ startedAt }) => !(new Date(startedAt) > new Date()));

/** Hands out caps whose sum never passes the budget. A cap is never given back, since costs settle late. */
export function budgetOf(maxUsd: number, runs: number): (pricing: Pricing | undefined) => number | undefined {
  let left = Math.floor(maxUsd * PER_DOLLAR + 1e-6);
  const share = Math.max(Math.floor(left / runs), Math.min(left, LEAST_USEFUL_USD * PER_DOLLAR), 1);
  return (pricing) => {
    const leastUsd = pricing?.pricingModel === 'PAY_PER_EVENT' ? pricing.minimalMaxTotalChargeUsd : undefined;
    const itemUsd = pricing?.pricingModel === 'PRICE_PER_DATASET_ITEM' ? pricing.pricePerUnitUsd : undefined;
    const cap = Math.max(share, Math.ceil((leastUsd ?? itemUsd ?? 0) * PER_DOLLAR - 1e-6));
    if (cap > left) return undefined;
    left -= cap;
    return cap / PER_DOLLAR;
  };
}

/** The options of call-actor that bound one run. */
export function capsFor(capUsd: number, timeoutSecs: number, pricing: Pricing | undefined) {
  const itemUsd = pricing?.pricingModel === 'PRICE_PER_DATASET_ITEM' ? pricing.pricePerUnitUsd : 0;
  const maxItems = itemUsd > 0 ? Math.max(1, Math.floor(capUsd / itemUsd)) : undefined;
  return { maxTotalChargeUsd: capUsd, maxItems, timeout: Math.ceil(timeoutSecs) };
}
