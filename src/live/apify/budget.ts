import { minimumUsd, type PricedActor, toMicros, toUsd } from '../../apify/pricing.js';

/** A lower cap would cut most runs short, and so pay for nothing. */
const LEAST_USEFUL_USD = 0.05;

/** Hands out shares whose sum never passes the budget. A share is never given back, since costs settle late. */
export function budgetOf(maxUsd: number, runs: number): (actor: PricedActor) => number | undefined {
  let left = toMicros(maxUsd);
  const evenShare = Math.max(Math.floor(left / runs), Math.min(left, toMicros(LEAST_USEFUL_USD)), 1);
  return (actor) => {
    const share = Math.max(evenShare, toMicros(minimumUsd(actor), Math.ceil));
    if (share > left) return undefined;
    left -= share;
    return toUsd(share);
  };
}
