// The HTML report of 1,000 Actors in Chromium. Given folders, it repeats their Actors in place of generated ones.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Browser } from 'playwright-core';
import { launchChromium } from '../scripts/chromium.js';
import { check, loadTargets, renderReport, type Target } from '../src/index.js';
import { portfolio } from './report-portfolio.js';

const ACTORS = 1000;
const ROUNDS = 5;
/** Resolves once the frame that follows has been painted. */
const PAINTED = 'new Promise((done) => requestAnimationFrame(() => setTimeout(done)))';

const repeated = (targets: Target[]): Target[] =>
  Array.from({ length: ACTORS }, (_, at) => targets[at % targets.length] as Target).map((target, at) => ({
    ...target,
    name: `${target.name}-${at}`,
  }));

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

const paths = process.argv.slice(2);
const targets = paths.length > 0 ? repeated(await loadTargets(paths)) : [...portfolio(ACTORS)];
const folder = mkdtempSync(join(tmpdir(), 'firstcall-bench-'));
const browser = await launchChromium();
try {
  const rows: Record<string, object> = {};
  for (const hosts of [[], ['all']]) {
    const html = await renderReport(await check(targets, { config: { hosts } }), 'html');
    const file = join(folder, 'report.html');
    writeFileSync(file, html);
    const visits: Awaited<ReturnType<typeof visit>>[] = [];
    while (visits.length < ROUNDS) visits.push(await visit(browser, pathToFileURL(file).href));
    const median = (key: keyof (typeof visits)[number]) =>
      visits.map((times) => Math.round(times[key])).sort((a, b) => a - b)[ROUNDS >> 1];
    rows[hosts.length > 0 ? '--host all' : 'no host'] = {
      MB: Number((Buffer.byteLength(html) / 1e6).toFixed(1)),
      'first screen, ms': median('firstScreen'),
      'slowest keystroke, ms': median('keystroke'),
      'sort, ms': median('sort'),
      'open an Actor, ms': median('open'),
    };
  }
  console.log(`HTML report of ${ACTORS} Actors, median of ${ROUNDS} visits`);
  console.table(rows);
} finally {
  await browser.close();
  rmSync(folder, { recursive: true });
}
