import { Actor } from 'apify';
import { PlaywrightCrawler } from 'crawlee';

await Actor.init();
const { urls, width, waitSecs } = await Actor.getInput();

const crawler = new PlaywrightCrawler({
  async requestHandler({ page, request }) {
    await page.setViewportSize({ width, height: 800 });
    await page.waitForTimeout(waitSecs * 1000);
    await Actor.setValue(request.id, await page.screenshot(), { contentType: 'image/png' });
    await Actor.pushData({ url: request.url, key: request.id });
  },
});
await crawler.run(urls);
await Actor.exit();
