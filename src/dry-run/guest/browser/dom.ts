import { each, type Fn, globals, isFunction, nothing, type Options } from '../host.js';
import { emptyDocument } from '../packages/cheerio.js';
import { withGaps } from '../unknown.js';

const queries = {
  ...each('querySelector getElementById closest getAttribute', () => null),
  ...each('querySelectorAll getElementsByTagName getElementsByClassName getElementsByName', () => []),
  ...each(
    'addEventListener removeEventListener dispatchEvent scrollTo scrollBy scroll appendChild setAttribute click remove',
    nothing,
  ),
};

const element = (): Options =>
  withGaps('Element', {
    ...queries,
    ...each('innerText textContent innerHTML outerHTML', ''),
    ...each('scrollHeight clientHeight offsetHeight scrollTop', 0),
    children: [],
    style: {},
  });

/** The globals of a page with nothing in it. Whatever a site's own scripts would define is undefined. */
export function emptyWindow(url: string): Options {
  const location = URL.canParse(url) ? new URL(url) : { href: url };
  const document = withGaps('document', {
    ...queries,
    title: '',
    cookie: '',
    readyState: 'complete',
    URL: url,
    location,
    body: element(),
    head: element(),
    documentElement: element(),
    createElement: element,
  });
  const window: Options = {
    ...queries,
    document,
    location,
    innerHeight: 800,
    innerWidth: 1200,
    scrollY: 0,
    navigator: { userAgent: 'Mozilla/5.0' },
    ...each('$ jQuery', emptyDocument()),
  };
  return Object.assign(window, { window });
}

/** Runs a function as a page would. Pages share the sandbox's globals, so these are there only until it settles. */
export async function evaluateIn(url: string, script: unknown, args: unknown[]): Promise<unknown> {
  if (!isFunction(script)) return undefined;
  const { window, document, location, $, jQuery } = emptyWindow(url);
  const page = { window, document, location, $, jQuery };
  Object.assign(globals, page);
  evaluating++;
  try {
    return await (script as Fn)(...args);
  } finally {
    if (--evaluating === 0) for (const name of Object.keys(page)) delete globals[name];
  }
}

let evaluating = 0;
