import { one } from './dom.js';
import { Grid, idOf } from './grid.js';
import { amended, type Go, type Move, routeOf } from './route.js';
import { fill, goToPart, showHost } from './target.js';

/** Where the reader was on a page when they left it. */
interface Place {
  top: number;
  rows: number;
}

function sayAbsent(text: string | false): void {
  Object.assign(one('#absent'), { hidden: !text, textContent: text || '' });
}

/** Shows the overview or a target, as the address says. Every step is an entry in the browser's history. */
export class Pages {
  open: HTMLElement | null = null;
  private readonly title = document.title;
  private readonly places = new Map<string, Place>();
  private shown: string | undefined;

  readonly go: Go = (hash, move) => {
    if (move === 'typing') history.replaceState(null, '', hash);
    else if (hash !== (location.hash || '#')) history.pushState(null, '', hash);
    void this.follow(move);
  };

  readonly grid = new Grid(this.go);

  async follow(move: Move): Promise<void> {
    if (this.shown !== undefined) this.places.set(this.shown, { top: scrollY, rows: this.grid.shownRows });
    const hash = location.hash || '#';
    this.shown = hash;
    const place = move === 'return' ? this.places.get(hash) : undefined;
    const { id, query } = routeOf();
    const left = this.open;
    const open = id.startsWith('/') ? document.getElementById(id) : null;
    this.open = open;
    left?.classList.remove('open');
    open?.classList.add('open');
    one('#overview').hidden = open !== null;
    one('#pager').hidden = open === null;
    document.title = open ? `${one('h2', open).textContent} · ${this.title}` : this.title;
    sayAbsent(!open && id.startsWith('/') && `This report has no "${id.slice(1)}". These are the ones that it has.`);

    if (open) {
      this.showPager(open, query);
      await fill(open);
      if (this.shown !== hash) return;
      showHost(open, query.get('host'));
      if (!place && move !== 'control' && !goToPart(open, query) && query.has('finding'))
        sayAbsent('This report does not have the linked finding. It may have been fixed.');
    } else {
      await this.grid.show(id.startsWith('/') ? '#' : hash, place?.rows);
      if (this.shown !== hash) return;
      if (left) this.grid.focus(this.positionOf(left), place !== undefined);
      if (move === 'link' && hash === '#') scrollTo(0, 0);
      else if (move === 'link') this.grid.bringIntoView();
    }
    if (place) scrollTo(0, place.top);
  }

  private positionOf(article: HTMLElement): number {
    return this.grid.matching.findIndex((row) => idOf(row) === article.id);
  }

  private showPager(article: HTMLElement, query: URLSearchParams): void {
    one<HTMLAnchorElement>('#back').setAttribute('href', this.grid.address);
    for (const [selector, step] of [['#previous', -1] as const, ['#next', 1] as const]) {
      const row = this.grid.matching[this.positionOf(article) + step];
      const href = row ? amended(this.grid.addressOf(row), { host: query.get('host') }) : '#';
      Object.assign(one(selector), { hidden: !row, href });
    }
  }
}
