import { all, hasWord, onClick, one } from './dom.js';
import { amendRoute } from './route.js';
import { unpack } from './unpack.js';

async function fill(article: HTMLElement): Promise<void> {
  const holder = article.querySelector<HTMLElement>('[data-packed]');
  if (!holder) return;
  const [pack, place] = (holder.dataset.packed ?? '').split(' ');
  const bodies = await unpack(one(`#${pack}`).textContent ?? '');
  holder.innerHTML = bodies[Number(place)] ?? '';
  delete holder.dataset.packed;
}

function showView(article: HTMLElement, wanted: string | null): void {
  const buttons = all('[data-view]', article);
  const chosen = buttons.find(({ dataset }) => dataset.view === wanted) ?? buttons[0];
  if (!chosen) return;
  for (const button of buttons) button.ariaPressed = String(button === chosen);
  for (const cell of all('[data-views]', article))
    cell.hidden = !hasWord(cell.dataset.views, chosen.dataset.view ?? '');
  for (const tag of all('[data-lost-in]', article))
    tag.classList.toggle('marked', hasWord(tag.dataset.lostIn, chosen.dataset.view ?? ''));
}

/** The first finding, call or section that has everything which the address asks for. */
function soughtIn(article: HTMLElement, query: URLSearchParams): HTMLElement | undefined {
  const wanted = ['part', 'rule', 'field', 'probe'].filter((name) => query.has(name));
  if (wanted.length === 0) return undefined;
  return all('[data-part], [data-probe]', article).find(({ dataset }) =>
    wanted.every((name) => dataset[name] === query.get(name)),
  );
}

export async function showTarget(article: HTMLElement, query: URLSearchParams): Promise<void> {
  await fill(article);
  if (!article.classList.contains('open')) return;
  showView(article, query.get('host'));
  const sought = soughtIn(article, query);
  if (!sought) {
    one('h2', article).focus({ preventScroll: true });
    return scrollTo(0, 0);
  }
  (sought.closest('details') ?? sought.querySelector('details'))?.setAttribute('open', '');
  sought.tabIndex = -1;
  sought.focus({ preventScroll: true });
  sought.scrollIntoView();
}

export function listenInTargets(): void {
  onClick('[data-view]', (button) =>
    showView(one('article.open'), amendRoute('host', button.dataset.view ?? '').get('host')),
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
