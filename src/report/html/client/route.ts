/** All of the page's state is in its address: `#?q=word` for the overview, `#/name?host=codex` for a target. */
export interface Route {
  id: string;
  query: URLSearchParams;
}

export function routeOf(hash = location.hash): Route {
  const [id = '', ...rest] = hash.slice(1).split('?');
  return { id, query: new URLSearchParams(rest.join('?')) };
}

/** An address with some of its values changed. An empty one is removed. */
export function amended(hash: string, changes: Record<string, string | null | undefined>): string {
  const { id, query } = routeOf(hash);
  for (const [name, value] of Object.entries(changes)) {
    if (value) query.set(name, value);
    else query.delete(name);
  }
  return `#${id}${String(query) && `?${query}`}`;
}

/**
 * How the reader got to an address: by a link, by a control that changes the present view, by typing on in the search
 * box, or by going back to it.
 */
export type Move = 'link' | 'control' | 'typing' | 'return';

export type Go = (hash: string, move: Move) => void;
