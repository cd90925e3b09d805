import type { TargetData } from '../target/data.js';
import { targetBody } from '../target/index.js';
import { all, hasWord, onClick, one } from './dom.js';
import { amended, type Go, routeOf } from './route.js';
import { unpack } from './unpack.js';

/** Only the latest is kept, since all the packs of a large report would fill the memory. */
let latest: { number: string; targets: Promise<TargetData[]> } | undefined;

async function dataIn({ dataset: { packed: number = '', at } }: HTMLElement): Promise<TargetData> {
  if (latest?.number !== number) latest = { number, targets: unpack(one(`#pack-${number}`).textContent ?? '') };
  return (await latest.targets)[Number(at)] as TargetData;
}

/** Draws a target that is stored as data. */
export async function fill(article: HTMLElement): Promise<void> {
  const holder = article.querySelector<HTMLElement>('[data-packed]');
  if (!holder) return;
  holder.innerHTML = targetBody(await dataIn(holder), article.id).text;
  delete holder.dataset.packed;
}

/** The messages of a target's findings, whether it has been drawn or not. */
export async function messagesOf(article: HTMLElement): Promise<string[]> {
  const holder = article.querySelector<HTMLElement>('[data-packed]');
  const drawn = all('.message, .remark', article).map((part) => part.textContent ?? '');
  return holder ? [...drawn, ...(await dataIn(holder)).target.findings.map(({ message }) => message)] : drawn;
}

export function showHost(article: HTMLElement, host: string | null): void {
  const buttons = all('[data-view]', article);
  const chosen = buttons.find(({ dataset }) => dataset.view === host) ?? buttons[0];
  const view = chosen?.dataset.view ?? '';
  for (const button of buttons) button.ariaPressed = String(button === chosen);
  if (chosen) {
    for (const cell of all('[data-views]', article)) cell.hidden = !hasWord(cell.dataset.views, view);
    for (const part of all('[data-lost-in]', article))
      part.classList.toggle('marked', hasWord(part.dataset.lostIn, view));
  }
  for (const link of all<HTMLAnchorElement>('a[href^="#/"]', article)) {
    link.dataset.hash ??= link.hash;
    link.hash = amended(link.dataset.hash, { host: routeOf(link.dataset.hash).query.get('host') ?? host });
  }
}

/** The first finding, call or section that has everything which the address asks for. The chosen host's comes first. */
function soughtIn(article: HTMLElement, query: URLSearchParams): HTMLElement | undefined {
  const wanted = ['part', 'finding', 'rule', 'field', 'probe'].filter((name) => query.has(name));
  const matches = all('[data-part], [data-probe]', article).filter(({ dataset }) =>
    wanted.every((name) => dataset[name] === query.get(name)),
  );
  const ofHost = matches.find(({ dataset }) => dataset.host === query.get('host'));
  if (wanted.length > 0) return ofHost ?? matches[0];
  return query.has('host') ? (ofHost ?? one('[data-part="views"]', article) ?? undefined) : undefined;
}

/** Goes to what the address asks for, or to the top. Says whether there was anything to go to. */
export function goToPart(article: HTMLElement, query: URLSearchParams): boolean {
  const sought = soughtIn(article, query);
  if (!sought) {
    one('h2', article).focus({ preventScroll: true });
    scrollTo(0, 0);
    return false;
  }
  (sought.closest('details') ?? sought.querySelector('details'))?.setAttribute('open', '');
  sought.tabIndex = -1;
  sought.focus({ preventScroll: true });
  sought.scrollIntoView();
  return true;
}

export function listenInTargets(go: Go): void {
  onClick('[data-view]', (button) =>
    go(amended(location.hash, { host: button.previousElementSibling && button.dataset.view }), 'control'),
  );
  onClick('[data-copy]', async (button) => {
    const command = button.previousElementSibling as HTMLElement;
    // Where the clipboard is out of reach, the command is at least selected.
    getSelection()?.selectAllChildren(command);
    await navigator.clipboard?.writeText(command.textContent ?? '').then(
      () => button.replaceChildren('Copied'),
      () => {},
    );
  });
}
