import { each, globals, isFunction, nothing, type Options } from '../host.js';
import { emptyDocument } from '../packages/cheerio.js';
import { noteGuess, withGaps } from '../unknown.js';

const queries = {
  ...each('querySelector getElementById closest getAttribute', () => null),
  ...each('querySelectorAll getElementsByTagName getElementsByClassName getElementsByName', () => []),
  ...each('addEventListener removeEventListener dispatchEvent appendChild setAttribute click remove', nothing),
  ...each('scrollTo scrollBy scroll', nothing),
};

const element = withGaps('Element', {
  ...queries,
  ...each('innerText textContent innerHTML outerHTML', ''),
  ...each('scrollHeight clientHeight offsetHeight scrollTop', 0),
  children: [],
  style: {},
});

export const document = withGaps('document', {
  ...queries,
  ...each('body head documentElement', element),
  ...each('title cookie', ''),
  readyState: 'complete',
  createElement: () => Object.create(element),
});

/** A page with nothing in it. Whatever a site's own scripts would define is undefined. */
export const window: Options = {
  ...queries,
  document,
  innerHeight: 800,
  innerWidth: 1200,
  scrollY: 0,
  $: emptyDocument,
};

const PAGE_GLOBALS = { window, document, location: undefined, $: emptyDocument, jQuery: emptyDocument };

let evaluating = 0;

/** Runs a function as a page would. Pages share the sandbox's globals, so theirs are there only until it settles. */
export async function evaluateIn(url: string, script: unknown, args: unknown[]): Promise<unknown> {
  if (!isFunction(script)) return undefined;
  window.location = URL.parse(url);
  Object.assign(globals, PAGE_GLOBALS, { location: window.location });
  evaluating++;
  try {
    return await script(...args);
  } catch (error) {
    if (error instanceof ReferenceError) noteGuess("a browser's globals", 'value');
    throw error;
  } finally {
    if (--evaluating === 0) for (const name in PAGE_GLOBALS) delete globals[name];
  }
}
