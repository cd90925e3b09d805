import { Actor, log } from 'apify';
import { type Carrier, track } from './carrier.js';

interface Input {
  trackingNumbers: string[];
  carrier: Carrier;
}

await Actor.init();
const { trackingNumbers, carrier } = (await Actor.getInput<Input>())!;

for (const number of trackingNumbers) {
  try {
    await Actor.pushData(await track(number, carrier));
  } catch (error) {
    log.warning(`Skipped ${number}: ${(error as Error).message}`);
  }
}
await Actor.exit();
