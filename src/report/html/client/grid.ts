import { all, hasWord, onClick, one } from './dom.js';
import { amended, type Go, routeOf } from './route.js';
import { messagesOf } from './target.js';

/** Laying out every row of a large report would make each keystroke lag. */
const PAGE_ROWS = 60;
const WORST_LAST = ['clean', 'plain', 'note', 'undetermined', 'warning', 'error'];

type Row = HTMLTableRowElement;

const linkOf = (row: Row): HTMLAnchorElement => one('a', row);
export const idOf = (row: Row): string => routeOf(linkOf(row).hash).id;

/** A cell's count or, where it has none, how bad it is. */
function weightOf(cell: HTMLElement | undefined): number {
  if (cell?.classList.contains('n')) return Number(cell.textContent?.replace(/\D/g, ''));
  return WORST_LAST.indexOf(cell?.firstElementChild?.className ?? '');
}

/** The grid's search, filters and sorting. */
export class Grid {
  private readonly body = one('#grid tbody');
  private readonly rows = all<Row>('tr', this.body);
  private readonly headings = all('#grid thead th');
  private readonly inputs = all<HTMLInputElement>('.controls [name]');
  private readonly texts = new Map<Row, string>();
  /** The first search waits for this, since most targets of a large report must be unpacked for it. */
  private textsRead: Promise<void> | undefined;
  /** The rows that pass the filters, in order. */
  matching = this.rows;
  /** The address that brings these rows back. */
  address = '#';
  /** One search is one step in the history, however many keys it took. */
  private isTyping = false;

  constructor(go: Go) {
    const change = (changes: Record<string, string>, isTyped = false) => {
      go(amended(this.address, changes), isTyped && this.isTyping ? 'typing' : 'control');
      this.isTyping = isTyped;
    };
    for (const input of this.inputs)
      input.addEventListener('input', () => change({ [input.name]: input.value }, input.name === 'q'));
    onClick('[data-clear]', () => go('#', 'control'));
    onClick('[data-columns]', ({ dataset }) => change({ columns: dataset.columns ?? '' }));
    onClick('#grid [data-key]', ({ dataset: { key = '' } }) =>
      change({ sort: this.query.get('sort') === key ? `-${key}` : key }),
    );
    onClick('#more', () => {
      const first = this.shownRows;
      this.reveal(first + PAGE_ROWS * 4);
      this.focus(first);
    });
    onClick('#grid td', (cell) => {
      const { parentElement, cellIndex } = cell as HTMLTableCellElement;
      const [, kind, name] = /^(probe|host):(.*)/s.exec(this.headings[cellIndex]?.dataset.key ?? '') ?? [];
      const part = kind === 'host' ? 'views' : undefined;
      go(amended(this.addressOf(parentElement as Row), kind ? { rule: '', part, [kind]: name } : {}), 'link');
    });
    // A heading can follow the page down only in a card that does not scroll sideways.
    const [card, table] = [one('.scroller'), one('#grid table')];
    const observer = new ResizeObserver(() => card.classList.toggle('fits', table.offsetWidth <= card.clientWidth));
    for (const element of [card, table]) observer.observe(element);
  }

  get shownRows(): number {
    return this.body.children.length;
  }

  private get query(): URLSearchParams {
    return routeOf(this.address).query;
  }

  /** A row's target, opened at the chosen rule and in the chosen host. */
  addressOf(row: Row): string {
    const { query } = this;
    return amended(`#${idOf(row)}`, { rule: query.get('rule'), host: query.get('host') });
  }

  async show(address: string, rows = PAGE_ROWS): Promise<void> {
    this.address = address;
    this.isTyping = false;
    const { query } = this;
    for (const input of this.inputs) input.value = query.get(input.name) ?? '';
    const switches = all('[data-columns]');
    const columns = query.get('columns') ?? (query.has('host') ? 'hosts' : 'probes');
    for (const button of switches) button.ariaPressed = String(button.dataset.columns === columns);
    one('#grid').classList.toggle('by-host', columns === 'hosts' && switches.length > 0);
    const chosen = [`#?rule=${query.get('rule')}`, `#?result=${query.get('result')}`];
    for (const link of all<HTMLAnchorElement>('.chart a, .tile')) link.ariaCurrent = String(chosen.includes(link.hash));

    if (query.get('q')) {
      this.textsRead ??= this.readTexts();
      await this.textsRead;
      if (this.address !== address) return;
    }
    this.matching = this.sorted(this.filtered(query), query.get('sort') ?? '');
    one('#grid output').textContent = `${this.matching.length} of ${this.rows.length}`;
    one('#nothing').hidden = this.matching.length > 0;
    this.body.replaceChildren();
    this.reveal(Math.max(rows, PAGE_ROWS));
    // On a phone, the chosen host's column would be out of sight.
    const chosenHost = this.headings.find(({ dataset }) => dataset.key === `host:${query.get('host')}`);
    if (chosenHost) one('.scroller').scrollLeft = chosenHost.offsetLeft - one('#grid .name').offsetWidth;
  }

  focus(position: number, preventScroll = false): void {
    const row = this.matching[position];
    if (!row) return;
    this.reveal(position + 1);
    linkOf(row).focus({ preventScroll });
  }

  /** After a link has filtered the rows, they must be seen to change. On a phone they are far below it. */
  bringIntoView(): void {
    one('#grid h2').focus({ preventScroll: true });
    if (this.body.getBoundingClientRect().top > innerHeight - 150) one('#grid').scrollIntoView();
  }

  private reveal(count: number): void {
    const rows = this.matching.slice(this.shownRows, count);
    for (const row of rows) linkOf(row).hash = this.addressOf(row);
    this.body.append(...rows);
    one('#more').hidden = this.shownRows === this.matching.length;
  }

  private filtered(query: URLSearchParams): Row[] {
    const words = query.get('q')?.toLowerCase().match(/\S+/g) ?? [];
    const hosts = all<HTMLOptionElement>('[name=host] option').map(({ value }) => value);
    const filters = ['result', 'rule', 'host'].filter((name) => query.get(name));
    // A host's name finds the rows that the host affects, and not those where a note mentions it.
    const hasMatch = (row: Row, word: string) =>
      hosts.includes(word)
        ? hasWord(row.dataset.host, word) || row.dataset.words?.toLowerCase().includes(word)
        : this.texts.get(row)?.includes(word);
    return this.rows.filter(
      (row) =>
        filters.every((name) => hasWord(row.dataset[name], query.get(name) ?? '')) &&
        words.every((word) => hasMatch(row, word) || (word.includes('/') && word === linkOf(row).text.toLowerCase())),
    );
  }

  private sorted(rows: Row[], sort: string): Row[] {
    const column = this.headings.findIndex(({ dataset }) => dataset.key === sort.replace(/^-/, ''));
    const sign = sort.startsWith('-') ? -1 : 1;
    // Names start from A, and every other column from its worst.
    const direction = (column === 0) === (sign === 1) ? 'ascending' : 'descending';
    for (const [at, heading] of this.headings.entries()) heading.ariaSort = at === column ? direction : null;
    if (column < 0) return rows;
    const { compare } = new Intl.Collator(undefined, { numeric: true });
    return rows
      .map((row) => ({ row, name: linkOf(row).text, weight: weightOf(row.cells[column]) }))
      .sort((a, b) => sign * (column === 0 ? compare(a.name, b.name) : b.weight - a.weight))
      .map(({ row }) => row);
  }

  private async readTexts(): Promise<void> {
    const rows = new Map(this.rows.map((row) => [idOf(row), row]));
    // In the page's order, each pack is opened once.
    for (const article of all('article')) {
      const row = rows.get(article.id) as Row;
      const messages = await messagesOf(article);
      this.texts.set(row, [row.dataset.words, row.dataset.rule, ...messages].join('\n').toLowerCase());
    }
  }
}
