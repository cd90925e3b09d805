import { Actor } from 'apify';

await Actor.main(async () => {
  const { harbour, days, units } = await Actor.getInput();
  if (!harbour.trim()) return Actor.fail('Give the name of a harbour in "harbour".');

  const query = new URLSearchParams({ harbour, days, units });
  const response = await fetch(`https://tides.example.com/v1/events?${query}`);
  if (!response.ok) return Actor.fail(`The tide service answered ${response.status}. Try again later.`);

  const { events = [] } = await response.json();
  if (events.length === 0) return Actor.exit(`No tides were found for "${harbour}". Check its spelling.`);
  await Actor.pushData(events.map(({ time, height, kind }) => ({ harbour, time, height, kind })));
});
