import { Actor } from 'apify';
import { gotScraping } from 'got-scraping';

await Actor.init();
const { mode, term, appId, country } = await Actor.getInput();
if (mode === 'search' && !term) throw new Error('"term" is required in search mode.');
if (mode === 'reviews' && !appId) throw new Error('"appId" is required in reviews mode.');

const { body } = await gotScraping({
  url: `https://apps.example.com/${country}/${mode}`,
  searchParams: mode === 'search' ? { term } : { id: appId },
  responseType: 'json',
});
await Actor.pushData(body.results ?? []);
await Actor.exit();
