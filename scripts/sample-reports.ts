// Writes reports/ anew from examples/ and, where Chromium is installed, the README's picture of it.
import { mkdirSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';

import { chromiumPath, launchChromium } from './chromium.js';

// First, so that the page's script and styles are current.
await import('./bundle-page.js');
const { SAMPLES, sampleText } = await import('./samples.js');

mkdirSync('reports', { recursive: true });
for (const file of Object.keys(SAMPLES) as (keyof typeof SAMPLES)[]) writeFileSync(file, await sampleText(file));

if (chromiumPath) {
  const browser = await launchChromium();
  const page = await browser.newPage({ viewport: { width: 1200, height: 900 }, deviceScaleFactor: 1.5 });
  await page.goto(pathToFileURL('reports/report.html').href);
  const legend = await page.locator('#grid .legend').first().boundingBox();
  const clip = { x: 0, y: 0, width: 1200, height: legend ? legend.y + legend.height + 8 : 900 };
  await page.screenshot({ path: 'docs/images/report.png', fullPage: true, clip });
  await browser.close();
} else {
  console.error('There is no chromium on the PATH, so docs/images/report.png stays as it is.');
}
