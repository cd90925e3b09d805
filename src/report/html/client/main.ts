import { onClick, one } from './dom.js';
import { Pages } from './pages.js';
import { listenInTargets } from './target.js';

const root = document.documentElement;
// Set before the body is read, so that the targets are never laid out all at once.
root.classList.add('js');

function listenToKeys(pages: Pages): void {
  const { grid } = pages;
  const search = one<HTMLInputElement>('[name=q]');

  function step(by: 1 | -1): void {
    const link = one(by === 1 ? '#next' : '#previous');
    if (!pages.open) grid.focus(grid.matching.findIndex((row) => row.contains(document.activeElement)) + by);
    else if (!link.hidden) link.click();
  }

  function actionFor({ key, target }: KeyboardEvent): (() => void) | undefined {
    if (target === search) return key === 'ArrowDown' || key === 'Enter' ? () => grid.focus(0) : undefined;
    if (target instanceof HTMLSelectElement) return undefined;
    const isInGrid = one('#grid tbody').contains(target as Node);
    if (key === 'j' || (isInGrid && key === 'ArrowDown')) return () => step(1);
    if (key === 'k' || (isInGrid && key === 'ArrowUp')) return () => step(-1);
    if (pages.open) return key === 'Escape' ? () => one('#back').click() : undefined;
    return key === '/' ? () => search.focus() : undefined;
  }

  addEventListener('keydown', (event) => {
    const action = event.ctrlKey || event.metaKey || event.altKey ? undefined : actionFor(event);
    if (action) event.preventDefault();
    action?.();
  });
}

function start(): void {
  const pages = new Pages();
  history.scrollRestoration = 'manual';
  addEventListener('popstate', () => pages.follow('return'));
  onClick('a[href^="#"]', (link, event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    pages.go(link.getAttribute('href') ?? '#', link.id === 'back' ? 'return' : 'link');
  });
  onClick('#theme', () => {
    const isDark = root.dataset.theme
      ? root.dataset.theme === 'dark'
      : matchMedia('(prefers-color-scheme: dark)').matches;
    root.dataset.theme = isDark ? 'light' : 'dark';
  });
  listenToKeys(pages);
  listenInTargets(pages.go);
  void pages.follow('return');
  root.classList.add('ready');
}

document.addEventListener('DOMContentLoaded', start);
