import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { portfolio } from '../../bench/portfolio.js';
import { chromiumPath, launchChromium } from '../../scripts/chromium.js';
import { check } from '../../src/index.js';
import { folderWith } from '../support/fixtures.js';
import { examplesReport, HOSTILE, observedReport, render, reportFullOf } from './support.js';

const eventually = (read) => expect.poll(read, { timeout: 30_000 });

describe.skipIf(!chromiumPath)('the HTML report in Chromium', () => {
  let browser;
  let examples;
  let large;
  beforeAll(async () => {
    browser = await launchChromium();
    examples = await examplesReport({ config: { hosts: ['all'] } });
    large = await check(portfolio(100), { config: { hosts: ['codex'] } });
  });
  afterAll(() => browser?.close());

  /** Every visit also proves that the page makes no request and logs no error. */
  async function visit(report, hash = '', options = {}) {
    const url = pathToFileURL(join(folderWith({ 'r.html': await render(report, 'html') }), 'r.html')).href;
    const page = await browser.newPage(options);
    const troubles = [];
    page.on('request', (request) => request.url().startsWith(url) || troubles.push(request.url()));
    page.on('pageerror', (error) => troubles.push(error.message));
    page.on('console', (message) => troubles.push(message.text()));
    onTestFinished(async () => {
      await page.close();
      expect(troubles).toEqual([]);
    });
    await page.goto(url + hash);
    return page;
  }

  const shown = (page, selector) => page.locator(`${selector}:visible`).allInnerTexts();
  const names = async (page) => (await shown(page, '#grid tbody a')).map((name) => name.replace('user/', ''));
  const opened = (page) => eventually(() => shown(page, 'article h2'));
  const focused = (page) => eventually(() => page.evaluate(() => document.activeElement.textContent));

  test('opens on the counts, the chart and the grid, worst first', async () => {
    const page = await visit(examples);
    expect(await shown(page, 'h1')).toEqual(['2 of 4 targets have errors']);
    const bars = (await shown(page, '.chart li')).map((text) => text.split(/\s+/).filter(Boolean));
    expect(Object.fromEntries(bars.map(([rule, count]) => [rule, Number(count)]))).toEqual(examples.summary.byRule);
    expect(await names(page)).toEqual(['vehicle-lookup', 'page-reader', 'salary-search', 'city-weather']);
    expect((await shown(page, '#grid tbody tr'))[0]).toMatch(/passes\s+refused\s+refused/);
    expect(await shown(page, 'article')).toEqual([]);
  });

  test('searches, filters and sorts, and a reload keeps all three', async () => {
    const page = await visit(examples);
    await page.getByRole('searchbox').fill('COROLLA');
    expect(await names(page)).toEqual(['vehicle-lookup']);
    await page.getByRole('searchbox').fill('no such words');
    await page.getByText('Clear the filters').click();
    await eventually(() => names(page)).toHaveLength(4);
    await page.locator('.chart').getByText('silent-subject').click();
    await eventually(() => names(page)).toEqual(['salary-search']);
    await page.getByLabel('Rule').selectOption('');
    await page.getByLabel('Result').selectOption('error');
    await page.getByRole('searchbox').fill('user');
    await page.getByRole('button', { name: 'Target' }).click();
    await page.reload();
    expect(await names(page)).toEqual(['page-reader', 'vehicle-lookup']);
    expect(await page.getByRole('searchbox').inputValue()).toBe('user');
    await page.getByRole('button', { name: 'errors' }).click();
    expect(await names(page)).toEqual(['vehicle-lookup', 'page-reader']);
  });

  test('a deep link opens a finding, with its trace, replay and fix', async () => {
    const page = await visit(examples, '#/user/vehicle-lookup?rule=required-with-default&field=model');
    await focused(page).toMatch(/"model" is required.*The agent sends.*server refuses it.*--id omitted:model.*Fix/s);
    const { y } = await page.locator(':focus').boundingBox();
    expect(y).toBeGreaterThanOrEqual(0);
    expect(y).toBeLessThan(page.viewportSize().height);
  });

  test('a link to a target that is gone opens the overview', async () => {
    expect(await names(await visit(examples, '#/user/gone'))).toHaveLength(4);
  });

  test('works by keyboard alone, and going back keeps the search', async () => {
    const page = await visit(examples);
    await page.keyboard.press('/');
    await page.keyboard.type('required-with');
    for (const key of ['Enter', 'j', 'Enter']) await page.keyboard.press(key);
    await opened(page).toEqual(['user/page-reader']);
    await page.keyboard.press('k');
    await opened(page).toEqual(['user/vehicle-lookup']);
    await page.keyboard.press('Escape');
    await eventually(() => names(page)).toEqual(['vehicle-lookup', 'page-reader']);
    await focused(page).toBe('user/vehicle-lookup');
  });

  test("the grid of hosts leads to that host's view, whose losses are marked in the form", async () => {
    const page = await visit(examples);
    await page.getByRole('button', { name: 'Agent hosts' }).click();
    expect(await shown(page, 'th.host')).toEqual(examples.targets[0].hosts.map(({ host }) => host));
    await page.locator('#grid tr', { hasText: 'page-reader' }).locator('td.host').first().click();
    const pair = page.locator('.open .pair', { hasText: 'Maximum pages' });
    await eventually(() => shown(pair, '.marked')).toEqual(['required', 'default: 10', 'minimum: 1']);
    expect(await shown(pair, '.agent pre')).not.toContain('default: 10');
    await page.getByRole('button', { name: 'As listed' }).click();
    expect(await shown(pair, '.marked')).toEqual(['required', 'minimum: 1']);
    expect(await shown(pair, '.agent pre')).toContain('default: 10');
  });

  test('shows what really happened under the predicted stages', async () => {
    const page = await visit(await observedReport(), '#/user/salary-search?rule=silent-subject');
    await focused(page).toMatch(/Actor receives.*accountant.*Predictedaccepted.*Outcomesucceeded.*run7Qx.*last words/s);
  });

  test('a large report pages its rows, searches them all, and unpacks a target when it is opened', async () => {
    const page = await visit(large);
    expect(await names(page)).toHaveLength(60);
    await page.getByText('Show more').click();
    expect(await names(page)).toHaveLength(100);
    const { name, fields } = large.targets.at(-1);
    expect(await page.locator(`[id="/${name}"] [data-packed]`).count()).toBe(1);
    await page.getByRole('searchbox').fill(name);
    await page.getByRole('link', { name }).click();
    await eventually(() => shown(page, '.form h4')).toEqual(
      expect.arrayContaining(fields.map((f) => f.declared.title)),
    );
  });

  test('without JavaScript, every finding and its fix can be read, packed or not', async () => {
    for (const report of [examples, large]) {
      const page = await visit(report, '', { javaScriptEnabled: false });
      const words = report.targets.flatMap(({ findings }) =>
        findings.flatMap((f) => [f.message, f.advice.replaceAll('`', '')]),
      );
      await eventually(async () => {
        const text = (await page.locator('main > :visible').allTextContents()).join();
        return words.filter((sentence) => !text.includes(sentence));
      }).toEqual([]);
      await eventually(() => page.locator('.message:visible').count()).toBe(words.length / 2);
      expect(await page.locator('input:visible').count()).toBe(0);
    }
  });

  test("fits a phone's width", async () => {
    const page = await visit(await reportFullOf('unbroken'.repeat(40)), '', { viewport: { width: 360, height: 700 } });
    const width = () => page.evaluate(() => document.documentElement.scrollWidth);
    expect(await width()).toBe(360);
    await page.getByRole('link', { name: 'user/hostile' }).click();
    await opened(page).toEqual(['user/hostile']);
    expect(await width()).toBe(360);
  });

  test('follows the system into the dark, and a button overrides it', async () => {
    const page = await visit(examples, '', { colorScheme: 'dark' });
    const red = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)[0]));
    expect(await red()).toBeLessThan(40);
    await page.getByText('Light or dark').click();
    expect(await red()).toBeGreaterThan(220);
  });

  test('shows markup as text, in a plain target and in a packed one', async () => {
    const hostile = await reportFullOf(HOSTILE.markup);
    for (const targets of [hostile.targets, [...large.targets, ...hostile.targets]]) {
      const page = await visit({ ...hostile, targets }, '#/user/hostile');
      await eventually(() => shown(page, '.form h4')).toContain(HOSTILE.markup);
      expect(await page.evaluate(() => [window.hit, document.images.length])).toEqual([undefined, 0]);
    }
  });
});
