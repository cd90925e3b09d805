import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { portfolio } from '../../bench/portfolio.js';
import { chromiumPath, launchChromium } from '../../scripts/chromium.js';
import { actorFromSchema, check } from '../../src/index.js';
import { folderWith, inputSchema } from '../support/fixtures.js';
import { examplesReport, HOSTILE, observedReport, render, reportFullOf, stated } from './support.js';

const eventually = (read) => expect.poll(read, { timeout: 30_000 });

describe.skipIf(!chromiumPath)('the HTML report in Chromium', () => {
  let browser;
  /** With scripts and without. Each test has a new tab, since a new context costs Chromium a second. */
  const contexts = new Map();
  let examples;
  let large;
  beforeAll(async () => {
    browser = await launchChromium();
    examples = await examplesReport({ config: { hosts: ['all'] } });
    large = await check(portfolio(100), { config: { hosts: ['codex'] } });
  });
  afterAll(() => browser?.close());

  /** Every visit also proves that the page makes no request and logs no error. */
  async function visit(
    report,
    hash = '',
    { javaScriptEnabled = true, viewport = undefined, colorScheme = undefined } = {},
  ) {
    const url = pathToFileURL(join(folderWith({ 'r.html': await render(report, 'html') }), 'r.html')).href;
    const context = await contexts.getOrInsertComputed(javaScriptEnabled, async () => {
      const made = await browser.newContext({ javaScriptEnabled });
      // Closing the last tab would close the window too.
      await made.newPage();
      return made;
    });
    const page = await context.newPage();
    if (viewport) await page.setViewportSize(viewport);
    if (colorScheme) await page.emulateMedia({ colorScheme });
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
    expect(await shown(page, 'h1')).toEqual(["2 of 4 Actors fail an agent's first call"]);
    const bars = (await shown(page, '.chart li')).map((text) => text.split(/\s+/).filter(Boolean));
    expect(await shown(page, '.chart h2')).toEqual(['Actors affected by each rule']);
    expect(bars[0]).toEqual(['required-with-default', '2']);
    expect((await shown(page, '.tile strong')).map(Number)).toEqual([2, 0, 0, 1, 1]);
    expect(await names(page)).toEqual(['vehicle-lookup', 'page-reader', 'salary-search', 'city-weather']);
    expect((await shown(page, '#grid tbody tr'))[0]).toMatch(/starts\s+refused\s+refused/);
    expect(await shown(page, 'article')).toEqual([]);
    await page.locator('h1 a').click();
    expect(await names(page)).toEqual(['vehicle-lookup', 'page-reader']);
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
    await page.getByLabel('Result').selectOption('fails');
    await page.getByRole('searchbox').fill('with');
    await page.getByRole('button', { name: 'Actor' }).click();
    await page.reload();
    expect(await names(page)).toEqual(['page-reader', 'vehicle-lookup']);
    expect(await page.getByRole('searchbox').inputValue()).toBe('with');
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

  test('every finding has a link that leads to it', async () => {
    const page = await visit(examples, '#/user/page-reader');
    const cards = await page.locator('.open .finding').all();
    expect(cards.length).toBeGreaterThan(4);
    for (const card of cards.reverse()) {
      await page.evaluate((hash) => location.assign(hash), await card.locator('h4 a').getAttribute('href'));
      await focused(page).toBe(await card.textContent());
    }
  });

  test('a finding shows the line to change, its source lines and the attempted request', async () => {
    const report = await observedReport();
    const [{ calls, findings }] = report.targets;
    const finding = findings.find(({ rule }) => rule === 'silent-subject');
    finding.excerpt = { firstLine: 8, lines: ['const a = 1;', "search(q || '<nurse>');"], markedLine: 9 };
    const call = calls.find(({ id }) => id === finding.call);
    call.observed = { ...call.observed, requests: [{ method: 'GET', url: 'https://jobs.example/?q=nurse' }] };
    const page = await visit({ ...report, targets: [...report.targets, examples.targets[3]] }, '#/user/salary-search');
    const card = page.locator('[data-rule="silent-subject"].finding');
    expect(await card.locator('.excerpt .at').textContent()).toBe("search(q || '<nurse>');\n");
    expect(await card.textContent()).toContain('RequestGET https://jobs.example/?q=nurse');
    await page.getByText('← Overview').click();
    await page.getByRole('link', { name: 'user/vehicle-lookup' }).click();
    expect((await shown(page, '[data-rule="required-with-default"] .at'))[0]).toContain('"default": 2019');
  });

  test('a link to a target or a finding that is gone says so', async () => {
    const page = await visit(examples, '#/user/gone');
    expect(await shown(page, '#absent')).toEqual([expect.stringContaining('has no "user/gone"')]);
    expect(await names(page)).toHaveLength(4);
    await page.evaluate(() => location.assign('#/user/page-reader?finding=dotted-field'));
    await eventually(() => shown(page, '#absent')).toEqual([expect.stringContaining('the linked finding')]);
  });

  test('Back undoes each step, and Clear undoes them all', async () => {
    const page = await visit(examples);
    const hash = () => eventually(() => new URL(page.url()).hash);
    await page.getByLabel('Rule').selectOption('required-with-default');
    await page.getByRole('searchbox').pressSequentially('page');
    await page.getByRole('button', { name: 'Actor' }).click();
    await page.getByRole('button', { name: 'Clear' }).click();
    expect(await names(page)).toHaveLength(4);
    const rule = '#?rule=required-with-default';
    for (const [earlier, rows] of [
      [`${rule}&q=page&sort=name`, 1],
      [`${rule}&q=page`, 1],
      [rule, 2],
      ['', 4],
    ]) {
      await page.goBack();
      await hash().toBe(earlier);
      await eventually(() => names(page)).toHaveLength(rows);
    }
  });

  test('a target opens at the chosen rule, and Back returns to the same rows and place', async () => {
    const page = await visit(large);
    await page.getByText('Show more').click();
    const link = page.locator('#grid tbody a').nth(80);
    await link.scrollIntoViewIfNeeded();
    const top = await page.evaluate(() => scrollY);
    await link.click();
    await page.goBack();
    await eventually(() => page.evaluate(() => scrollY)).toBe(top);
    expect(await names(page)).toHaveLength(100);
    await page.locator('.chart').getByText('hidden-constraint').click();
    await page.locator('#grid tbody a').last().click();
    await focused(page).toMatch(/^warning hidden-constraint/);
  });

  test('the search skips what all rows share, and unreadable targets can be filtered to', async () => {
    const { targets } = await check([
      { kind: 'unreadable', name: 'torn', path: 'examples/torn', doubt: stated('no'), problems: [] },
    ]);
    const page = await visit({ ...examples, targets: [...examples.targets, ...targets] });
    await page.getByRole('searchbox').fill('input_schema');
    expect(await names(page)).toEqual([]);
    await page.getByRole('searchbox').fill('examples');
    expect(await names(page)).toEqual([]);
    await page.getByRole('button', { name: 'Clear' }).click();
    await page.getByLabel('Result').selectOption('unreadable');
    expect(await names(page)).toEqual(['torn']);
  });

  test('a host finds the targets that it affects, and stays chosen through links and Next', async () => {
    const report = structuredClone(examples);
    const hasFault = ({ findings }) => findings.some(({ host, severity }) => host === 'vscode' && severity !== 'note');
    expect(report.targets.filter(hasFault)).toEqual([]);
    const fault = { rule: 'host-call-fails', host: 'vscode', message: 'In vscode.', advice: 'None.' };
    for (const [at, severity] of ['warning', 'warning', 'note'].entries())
      report.targets[at].findings.push({ ...fault, severity });
    const page = await visit(report);
    await page.getByRole('searchbox').fill('vscode');
    expect(await names(page)).toEqual(['page-reader', 'city-weather']);
    await page.getByRole('searchbox').fill('');
    await page.getByLabel('Host', { exact: true }).selectOption({ label: 'vscode (2)' });
    expect(await shown(page, 'td.host .warning')).toContain('call fails');
    await page.getByRole('link', { name: 'user/page-reader' }).click();
    await page.getByText('Next', { exact: true }).click();
    await opened(page).toEqual(['user/city-weather']);
    await page.locator('.open .parts a', { hasText: 'calls' }).click();
    expect(await shown(page, '.open [aria-pressed=true]')).toEqual(['vscode']);
    expect(await page.locator('.open [aria-pressed=true] b').getAttribute('class')).toBe('warning');
  });

  test('the form shows a description without its tags, and marks it where a host drops it', async () => {
    const fields = Object.fromEntries(
      Array.from({ length: 30 }, (_, at) => [`f${at}`, { description: `One<br>two <b>${'long '.repeat(60)}</b>` }]),
    );
    const actor = actorFromSchema(inputSchema(fields), { name: 'user/wide' });
    const page = await visit(await check([actor], { config: { hosts: ['codex'] } }), '#/user/wide');
    expect((await shown(page, '.form')).join()).not.toContain('<');
    expect(await shown(page, '.form .marked')).toEqual([]);
    await page.getByRole('button', { name: 'codex' }).click();
    expect(await shown(page, '.form .marked')).toEqual(Array(30).fill(expect.stringMatching(/^One\ntwo long/)));
  });

  test('the grid of hosts stays inside its card', async () => {
    const page = await visit(await reportFullOf('a'), '#?columns=hosts', { viewport: { width: 1200, height: 800 } });
    await page
      .locator('td.host')
      .first()
      .evaluate((cell) => cell.append('wide'.repeat(60)));
    await eventually(() => page.locator('.scroller').evaluate((card) => getComputedStyle(card).overflowX)).toBe('auto');
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(1200);
  });

  test('on a phone, a tile brings its rows into view, each with the verdict on its call', async () => {
    const page = await visit(examples, '', { viewport: { width: 360, height: 640 } });
    await page.locator('.tile').first().click();
    const { x, y, width, height } = await page.locator('td.verdict b').first().boundingBox();
    expect([x + width < 360, y > 0, y + height < 640]).toEqual([true, true, true]);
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
    expect((await shown(page, 'th.host')).map((text) => text.split('\n')[0])).toEqual(
      examples.targets[0].hosts.map(({ host }) => host),
    );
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
    await focused(page).toBe(`user/${(await names(page))[60]}`);
    const { name, fields } = large.targets.at(-1);
    expect(await page.locator(`[id="/${name}"] [data-packed]`).count()).toBe(1);
    await page.getByRole('searchbox').fill(name);
    await page.getByRole('link', { name }).click();
    await eventually(() => shown(page, '.form h4')).toEqual(
      expect.arrayContaining(fields.map((f) => f.declared.title)),
    );
  });

  test('a search finds the words of a note, in a plain target and in a packed one', async () => {
    const page = await visit(large);
    const words = 'passes for the subject';
    const noted = large.targets.filter(({ findings }) =>
      findings.some(({ severity, message }) => severity === 'note' && message.includes(words)),
    );
    expect(noted.length).toBeGreaterThan(20);
    await page.getByRole('searchbox').pressSequentially(words);
    await eventually(() => page.locator('#grid output').textContent()).toBe(`${noted.length} of 100`);
    await page.goBack();
    await eventually(() => page.locator('#grid output').textContent()).toBe('100 of 100');
  });

  test('without JavaScript, every error and warning and its fix can be read, packed or not', async () => {
    for (const report of [examples, large]) {
      const page = await visit(report, '', { javaScriptEnabled: false });
      const words = report.targets.flatMap(({ findings }) =>
        findings
          .filter(({ severity }) => severity !== 'note')
          .flatMap((f) => [f.message, f.advice.replaceAll('`', '')]),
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
