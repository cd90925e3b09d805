import { own } from '../json/values.js';
import { plural } from '../text/words.js';

/** For an Actor that names no default of its own. */
const FALLBACK_MEMORY_MB = 1024;
const MB_SECONDS_PER_COMPUTE_UNIT = 1024 * 3600;
const MICROS_PER_DOLLAR = 1_000_000;
/** Keeps a rounding error, as in 0.3 / 0.1, from costing a whole result. */
const EPSILON = 1e-6;

interface EventPricing {
  eventPriceUsd?: number;
  eventTieredPricingUsd?: Record<string, { tieredEventPriceUsd?: number }>;
}

/** As the API sends it. apify-client's types lack the tiers and who pays for usage. */
export interface Pricing {
  pricingModel: string;
  startedAt?: Date | string;
  pricePerUnitUsd?: number;
  tieredPricing?: Record<string, { tieredPricePerUnitUsd?: number }>;
  pricingPerEvent?: { actorChargeEvents?: Record<string, EventPricing> };
  minimalMaxTotalChargeUsd?: number;
  isPPEPlatformUsagePaidByUser?: boolean;
}

export interface PricedActor {
  pricingInfos?: readonly Pricing[];
  defaultRunOptions?: { memoryMbytes?: number };
}

export interface PricedRun {
  pricingInfo?: Pricing;
  chargedEventCounts?: Record<string, number>;
  usageTotalUsd?: number;
}

/** Named as `actor.start()` and the `callOptions` of call-actor take them. */
export interface RunOptions {
  timeout: number;
  memory?: number;
  maxItems?: number;
  maxTotalChargeUsd?: number;
}

export interface RunBounds {
  options: RunOptions;
  /** Whether Apify holds the whole bill to `maxTotalChargeUsd`. Only then may a sum be promised. */
  capHolds: boolean;
  /** What the options bound, as a phrase: "at most $0.5", or "at most 120 s at 1024 MB (0.034 compute units)…". */
  words: string;
}

/** Sums of money are kept in whole millionths of a dollar, so that rounding cannot overdraw a budget. */
export const toMicros = (usd: number, round = Math.floor): number =>
  round(Number((usd * MICROS_PER_DOLLAR).toFixed(3)));
export const toUsd = (micros: number): number => micros / MICROS_PER_DOLLAR;

const startOf = ({ startedAt }: Pricing): number => new Date(startedAt ?? 0).getTime();

/** The list also holds past pricings, and may hold one that is yet to start. */
export const pricingInForce = ({ pricingInfos }: PricedActor, now = Date.now()): Pricing | undefined =>
  (pricingInfos ?? [])
    .filter((pricing) => !(startOf(pricing) > now))
    .sort((a, b) => startOf(a) - startOf(b))
    .at(-1);

export const isRental = (actor: PricedActor): boolean => pricingInForce(actor)?.pricingModel === 'FLAT_PRICE_PER_MONTH';

/** The caller's tier is not known here, so the highest price is the one that is safe to count on. */
function highest(prices: (number | undefined)[]): number | undefined {
  const known = prices.filter((price) => typeof price === 'number');
  return known.length > 0 ? Math.max(...known) : undefined;
}

function itemPriceUsd(pricing: Pricing | undefined): number | undefined {
  if (pricing?.pricingModel !== 'PRICE_PER_DATASET_ITEM') return undefined;
  const tiers = Object.values(pricing.tieredPricing ?? {});
  return highest([pricing.pricePerUnitUsd, ...tiers.map((tier) => tier.tieredPricePerUnitUsd)]);
}

function eventPriceUsd(event: EventPricing | undefined): number | undefined {
  const tiers = Object.values(event?.eventTieredPricingUsd ?? {});
  return highest([event?.eventPriceUsd, ...tiers.map((tier) => tier.tieredEventPriceUsd)]);
}

/** The least `maxUsd` that a run can start with: the minimum that its author set, or the price of one result. */
export function minimumUsd(actor: PricedActor): number {
  const pricing = pricingInForce(actor);
  return (pricing?.pricingModel === 'PAY_PER_EVENT' ? pricing.minimalMaxTotalChargeUsd : itemPriceUsd(pricing)) ?? 0;
}

/** The options that keep one run within `maxUsd` as far as Apify can. `maxUsd` must be at least `minimumUsd(actor)`. */
export function runBounds(actor: PricedActor, limits: { maxUsd?: number; timeoutSecs: number }): RunBounds {
  const { maxUsd } = limits;
  const timeout = Math.ceil(limits.timeoutSecs);
  if (maxUsd === undefined) return { options: { timeout }, capHolds: false, words: `at most ${timeout} s` };

  const pricing = pricingInForce(actor);
  const isPerEvent = pricing?.pricingModel === 'PAY_PER_EVENT';
  // The cap goes with every run, although Apify is known to honour it only for events.
  const capped = { timeout, maxTotalChargeUsd: maxUsd };
  if (isPerEvent && !pricing.isPPEPlatformUsagePaidByUser) {
    return { options: capped, capHolds: true, words: `at most $${maxUsd}` };
  }

  // Without this option, an Actor may work out its memory from the input.
  const memory = actor.defaultRunOptions?.memoryMbytes || FALLBACK_MEMORY_MB;
  const units = Math.ceil(((memory * timeout) / MB_SECONDS_PER_COMPUTE_UNIT) * 1000) / 1000;
  const usage = `at most ${timeout} s at ${memory} MB (${units} compute units)`;
  const itemUsd = itemPriceUsd(pricing);
  if (itemUsd) {
    const maxItems = Math.max(1, Math.floor(maxUsd / itemUsd + EPSILON));
    const words = `${usage} and ${plural(maxItems, 'billed result')} at up to $${itemUsd} each`;
    return { options: { ...capped, memory, maxItems }, capHolds: false, words };
  }
  const rest = isPerEvent ? `events up to $${maxUsd}, and no cap on proxy and storage costs` : 'no cap in dollars';
  return { options: { ...capped, memory }, capHolds: false, words: `${usage}, with ${rest}` };
}

/** The events that a run has charged for. */
export function chargesOf({ chargedEventCounts, pricingInfo }: PricedRun) {
  const events = pricingInfo?.pricingPerEvent?.actorChargeEvents ?? {};
  return Object.entries(chargedEventCounts ?? {})
    .filter(([, count]) => count > 0)
    .map(([event, count]) => ({ event, count, priceUsd: eventPriceUsd(own(events, event)) }));
}

/** What a run has cost so far. Apify's figures settle about ten seconds after its end. */
export function chargedUsd(run: PricedRun): number {
  const forEvents = chargesOf(run).reduce((sum, { count, priceUsd = 0 }) => sum + count * priceUsd, 0);
  return Math.max(forEvents, run.usageTotalUsd ?? 0);
}
