// This Actor has no faults: it says why whenever it has no rows.
import { Actor } from 'apify';

await Actor.init();
const { city, days } = await Actor.getInput();

try {
  const response = await fetch(`https://weather.example.com/forecast?${new URLSearchParams({ city, days })}`);
  if (!response.ok) throw new Error(`it answered ${response.status}`);
  const { forecast = [] } = await response.json();
  await Actor.pushData(forecast);
  await Actor.exit(forecast.length > 0 ? undefined : `There is no forecast for ${city}.`);
} catch (error) {
  await Actor.fail(`The weather service could not be read: ${error.message}`);
}
