import { URL_PARTS } from '../../protocol.js';
import { callHost, isObject } from '../host.js';

export type Pair = [string, string];

/** The names and values that URLSearchParams, Headers and FormData all hold. */
export class Pairs {
  pairs: Pair[] = [];

  constructor(init?: unknown) {
    if (!isObject(init)) return;
    const given = Symbol.iterator in init ? [...(init as Iterable<Pair>)] : Object.entries(init);
    this.pairs = given.map(([name, value]) => [this.keyOf(name), String(value)]);
  }

  protected keyOf(name: unknown): string {
    return String(name);
  }

  protected replace(pairs: Pair[]): void {
    this.pairs = pairs;
  }

  get size() {
    return this.pairs.length;
  }

  append(name: unknown, value: unknown) {
    this.replace([...this.pairs, [this.keyOf(name), String(value)]]);
  }

  set(name: unknown, value: unknown) {
    const key = this.keyOf(name);
    const at = this.pairs.findIndex(([other]) => other === key);
    const others = this.pairs.filter(([other]) => other !== key);
    this.replace(others.toSpliced(at < 0 ? others.length : at, 0, [key, String(value)]));
  }

  delete(name: unknown) {
    this.replace(this.pairs.filter(([other]) => other !== this.keyOf(name)));
  }

  getAll(name: unknown) {
    return this.pairs.filter(([other]) => other === this.keyOf(name)).map(([, value]) => value);
  }

  get(name: unknown) {
    return this.getAll(name)[0] ?? null;
  }

  has(name: unknown) {
    return this.get(name) !== null;
  }

  forEach(visit: (value: string, name: string) => void) {
    for (const [name, value] of this.pairs) visit(value, name);
  }

  keys() {
    return this.pairs.map(([name]) => name).values();
  }

  values() {
    return this.pairs.map(([, value]) => value).values();
  }

  entries() {
    return this.pairs.values();
  }

  [Symbol.iterator]() {
    return this.entries();
  }
}

export class URLSearchParams extends Pairs {
  onChange?: () => void;

  constructor(init?: unknown) {
    super(isObject(init) || !init ? init : callHost('parseQuery', String(init)));
  }

  protected override replace(pairs: Pair[]) {
    super.replace(pairs);
    this.onChange?.();
  }

  sort() {
    this.replace(this.pairs.toSorted(([a], [b]) => (a < b ? -1 : Number(a > b))));
  }

  override toString() {
    return callHost('formatQuery', this.pairs);
  }
}

let last: { text: string; parts: Record<string, string> } | undefined;

export class URL {
  declare href: string;
  declare search: string;
  #parts: Record<string, string>;
  #query?: URLSearchParams;

  constructor(address: unknown, base?: unknown) {
    const text = String(address);
    // Retries and checks parse one address again and again, and each call of the host takes time.
    if (base !== undefined) this.#parts = callHost('parseUrl', text, { base: String(base) });
    else {
      if (last?.text !== text) last = { text, parts: callHost('parseUrl', text, {}) };
      this.#parts = last.parts;
    }
  }

  static {
    for (const part of URL_PARTS) {
      Object.defineProperty(URL.prototype, part, {
        enumerable: true,
        get(this: URL) {
          return this.#parts[part];
        },
        set(this: URL, value: unknown) {
          this.#change(part, value);
          if (this.#query) this.#query.pairs = new URLSearchParams(this.search).pairs;
        },
      });
    }
  }

  static parse(address: unknown, base?: unknown) {
    try {
      return new URL(address, base);
    } catch {
      return null;
    }
  }

  static canParse(address: unknown, base?: unknown) {
    return URL.parse(address, base) !== null;
  }

  #change(part: string, value: unknown) {
    this.#parts = callHost('parseUrl', this.href, { change: [part, String(value)] });
  }

  get searchParams(): URLSearchParams {
    this.#query ??= Object.assign(new URLSearchParams(this.search), {
      onChange: () => this.#change('search', this.#query),
    });
    return this.#query;
  }

  toString() {
    return this.href;
  }

  toJSON() {
    return this.href;
  }
}
