import { onClick, one } from './dom.js';
import { Grid, idOf, linkOf } from './grid.js';
import { currentRoute } from './route.js';
import { listenInTargets, showTarget } from './target.js';

const root = document.documentElement;
// Set before the body is read, so that the targets are never laid out all at once.
root.classList.add('js');

function start(): void {
  const grid = new Grid();
  const search = one<HTMLInputElement>('[name=q]');
  const pageTitle = document.title;
  let open: HTMLElement | null = null;
  const positionOf = (article: HTMLElement) => grid.matching.findIndex((row) => idOf(row) === article.id);

  function showPager(article: HTMLElement): void {
    for (const [selector, step] of [['#previous', -1] as const, ['#next', 1] as const]) {
      const row = grid.matching[positionOf(article) + step];
      Object.assign(one(selector), { hidden: !row, href: row ? linkOf(row).hash : '#' });
    }
  }

  function follow(): void {
    const { id, query } = currentRoute();
    const left = open;
    open = id.startsWith('/') ? document.getElementById(id) : null;
    left?.classList.remove('open');
    if (open && !left) one<HTMLAnchorElement>('#back').hash = grid.address;
    one('#overview').hidden = open !== null;
    one('#pager').hidden = open === null;
    document.title = open ? `${one('h2', open).textContent} · ${pageTitle}` : pageTitle;
    if (open) {
      open.classList.add('open');
      showPager(open);
      showTarget(open, query);
    } else {
      grid.show(query);
      if (left) grid.focus(positionOf(left));
    }
  }

  function step(by: 1 | -1): void {
    const link = one(by === 1 ? '#next' : '#previous');
    if (!open) grid.focus(grid.matching.findIndex((row) => row.contains(document.activeElement)) + by);
    else if (!link.hidden) link.click();
  }

  function actionFor({ key, target }: KeyboardEvent): (() => void) | undefined {
    if (target === search) return key === 'ArrowDown' || key === 'Enter' ? () => grid.focus(0) : undefined;
    if (target instanceof HTMLSelectElement) return undefined;
    const isInGrid = one('#grid tbody').contains(target as Node);
    if (key === 'j' || (isInGrid && key === 'ArrowDown')) return () => step(1);
    if (key === 'k' || (isInGrid && key === 'ArrowUp')) return () => step(-1);
    if (open) return key === 'Escape' ? () => one('#back').click() : undefined;
    return key === '/' ? () => search.focus() : undefined;
  }

  addEventListener('hashchange', follow);
  addEventListener('keydown', (event) => {
    const action = event.ctrlKey || event.metaKey || event.altKey ? undefined : actionFor(event);
    if (action) event.preventDefault();
    action?.();
  });
  onClick('#theme', () => {
    const isDark = root.dataset.theme
      ? root.dataset.theme === 'dark'
      : matchMedia('(prefers-color-scheme: dark)').matches;
    root.dataset.theme = isDark ? 'light' : 'dark';
  });
  listenInTargets();
  follow();
  root.classList.add('ready');
}

document.addEventListener('DOMContentLoaded', start);
