import { all, hasWord, onClick, one } from './dom.js';
import { amendRoute, currentRoute } from './route.js';

/** Laying out every row of a large report would make each keystroke lag. */
const PAGE_ROWS = 60;
const WORST_LAST = ['clean', 'plain', 'note', 'undetermined', 'warning', 'error'];

type Row = HTMLTableRowElement;

export const linkOf = (row: Row): HTMLAnchorElement => one('a', row);
export const idOf = (row: Row): string => linkOf(row).hash.slice(1);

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
  /** The rows that pass the filters, in order. */
  matching = this.rows;
  /** The address that brings these rows back. */
  address = '?';

  constructor() {
    const change = (name: string, value: string) => this.show(amendRoute(name, value));
    for (const input of this.inputs) input.addEventListener('input', () => change(input.name, input.value));
    onClick('[data-columns]', ({ dataset }) => change('columns', dataset.columns ?? ''));
    onClick('#grid [data-key]', ({ dataset: { key = '' } }) =>
      change('sort', currentRoute().query.get('sort') === key ? `-${key}` : key),
    );
    onClick('#more', () => this.reveal(this.body.children.length + PAGE_ROWS * 4));
    onClick('#grid td', (cell) => {
      const { parentElement, cellIndex } = cell as HTMLTableCellElement;
      const [, kind, name = ''] = /^(probe|host):(.*)/s.exec(this.headings[cellIndex]?.dataset.key ?? '') ?? [];
      const query = new URLSearchParams(kind ? { [kind]: name } : { part: 'findings' });
      location.hash = `${idOf(parentElement as Row)}?${query}`;
    });
  }

  show(query: URLSearchParams): void {
    this.address = `?${query}`;
    for (const input of this.inputs) input.value = query.get(input.name) ?? '';
    const columns = query.get('columns') ?? '';
    for (const button of all('[data-columns]')) button.ariaPressed = String(button.dataset.columns === columns);
    one('#grid').classList.toggle('by-host', columns === 'hosts');
    const rule = query.get('rule');
    for (const link of all<HTMLAnchorElement>('.chart a, .tile'))
      link.ariaCurrent = String([`#?rule=${rule}`, `#?result=${query.get('result')}`].includes(link.hash));

    const words = query.get('q')?.toLowerCase().match(/\S+/g) ?? [];
    const passes = (row: Row) =>
      ['result', 'rule'].every((name) => !query.get(name) || hasWord(row.dataset[name], query.get(name) ?? '')) &&
      words.every((word) => this.textOf(row).includes(word));
    this.matching = this.sorted(this.rows.filter(passes), query.get('sort') ?? '');
    one('#grid output').textContent = `${this.matching.length} of ${this.rows.length}`;
    one('#nothing').hidden = this.matching.length > 0;
    this.body.replaceChildren();
    this.reveal(PAGE_ROWS);
  }

  focus(position: number): void {
    const row = this.matching[position];
    if (!row) return;
    this.reveal(position + 1);
    linkOf(row).focus();
  }

  private reveal(count: number): void {
    this.body.append(...this.matching.slice(this.body.children.length, count));
    one('#more').hidden = this.body.children.length === this.matching.length;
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

  private textOf(row: Row): string {
    let text = this.texts.get(row);
    if (text === undefined) {
      const parts = all('h2, .path, .message', document.getElementById(idOf(row)) as HTMLElement);
      text = [row.dataset.rule, ...parts.map((part) => part.textContent)].join('\n').toLowerCase();
      this.texts.set(row, text);
    }
    return text;
  }
}
