import { Actor } from 'apify';
import { CheerioCrawler } from 'crawlee';
import { router } from './routes.js';

await Actor.init();
const input = await Actor.getInput();

const crawler = new CheerioCrawler({
  proxyConfiguration: await Actor.createProxyConfiguration(input.proxyConfiguration),
  maxRequestsPerCrawl: input.maxItems,
  requestHandler: router,
});
const requests = input.search
  ? [`https://recipes.example.com/search?q=${encodeURIComponent(input.search)}`]
  : (input.startUrls ?? []).map(({ url }) => ({ url, label: 'RECIPE' }));
await crawler.run(requests);
await Actor.exit();
