import { Actor } from 'apify';
import { z } from 'zod';

const Input = z.object({
  amount: z.number().positive(),
  ratePercent: z.number().positive(),
  months: z.number().int().min(1).max(480),
});

await Actor.init();
const { amount, ratePercent, months } = Input.parse(await Actor.getInput());

const rate = ratePercent / 1200;
const payment = (amount * rate) / (1 - (1 + rate) ** -months);
await Actor.pushData({ amount, months, payment: Math.round(payment * 100) / 100 });
await Actor.exit();
