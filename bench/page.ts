// The HTML report of 1,000 Actors in Chromium.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Browser } from 'playwright-core';
import { launchChromium } from '../scripts/chromium.js';
import { check, renderReport } from '../src/index.js';
import { manyActors, ORIGIN } from './folders.js';
import { median, scratch } from './timing.js';

const ACTORS = 1000;
const ROUNDS = 5;
/** Resolves once the frame that follows has been painted. */
const PAINTED = 'new Promise((done) => requestAnimationFrame(() => setTimeout(done)))';

async function visit(browser: Browser, url: string) {
  const page = await browser.newPage();
  const timed = (action: string) =>
    page.evaluate<number>(
      `(async () => { const start = performance.now(); ${action}; await ${PAINTED}; return performance.now() - start; })()`,
    );
  await page.goto(url);
  const firstScreen = await page.evaluate<number>(`${PAINTED}.then(() => performance.now())`);
  const keystrokes = [];
  for (const text of ['r', 're', 'req', 'requ', '']) {
    keystrokes.push(
      await timed(
        `const q = document.querySelector('[name=q]'); q.value = '${text}'; q.dispatchEvent(new Event('input'))`,
      ),
    );
  }
  const sort = await timed(`document.querySelector('[data-key=name]').click()`);
  const open = await timed(
    `location.hash = document.querySelector('article:last-of-type').id;
     while (!document.querySelector('.open .parts')) await ${PAINTED}`,
  );
  await page.close();
  return { firstScreen, keystroke: Math.max(...keystrokes), sort, open };
}

const targets = [...manyActors(ACTORS)];
const browser = await launchChromium();
try {
  const rows: Record<string, object> = {};
  for (const hosts of [[], ['all']]) {
    const html = await renderReport(await check(targets, { config: { hosts } }), 'html');
    const file = join(scratch, 'report.html');
    writeFileSync(file, html);
    const visits: Awaited<ReturnType<typeof visit>>[] = [];
    while (visits.length < ROUNDS) visits.push(await visit(browser, pathToFileURL(file).href));
    const usual = (key: keyof (typeof visits)[number]) => Math.round(median(visits.map((times) => times[key])));
    rows[hosts.length > 0 ? '--host all' : 'no host'] = {
      MB: Number((Buffer.byteLength(html) / 1e6).toFixed(1)),
      'first screen, ms': usual('firstScreen'),
      'slowest keystroke, ms': usual('keystroke'),
      'sort, ms': usual('sort'),
      'open an Actor, ms': usual('open'),
    };
  }
  console.log(`HTML report of ${ACTORS} Actors (${ORIGIN}), median of ${ROUNDS} visits`);
  console.table(rows);
} finally {
  await browser.close();
}
