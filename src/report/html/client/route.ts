/** All of the page's state is in its address: `#?q=word` for the overview, `#/name?host=codex` for a target. */
export interface Route {
  id: string;
  query: URLSearchParams;
}

export function currentRoute(): Route {
  const [id = '', ...rest] = location.hash.slice(1).split('?');
  return { id, query: new URLSearchParams(rest.join('?')) };
}

/** Changes the address without a new entry in the history. */
export function amendRoute(name: string, value: string): URLSearchParams {
  const { id, query } = currentRoute();
  if (value === '') query.delete(name);
  else query.set(name, value);
  history.replaceState(null, '', `#${id}${String(query) && `?${query}`}`);
  return query;
}
