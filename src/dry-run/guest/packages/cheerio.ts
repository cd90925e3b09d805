import { each, type Fn, type Options } from '../host.js';
import { library } from '../libraries.js';
import { isUnknown, withGaps } from '../unknown.js';

const CHAINED =
  'find filter not has first last eq slice parent parents parentsUntil closest children contents siblings next nextAll nextUntil prev prevAll prevUntil ' +
  'each map add addBack end clone remove empty append prepend before after replaceWith wrap unwrap addClass removeClass removeAttr';

const emptySelection = (): Options => selection;

/** Every query of an empty page gives this. */
const selection: Options = withGaps('cheerio', {
  length: 0,
  0: undefined,
  ...each(CHAINED, emptySelection),
  ...each('attr prop data val css', () => undefined),
  ...each('is hasClass', () => false),
  ...each('text toString', () => ''),
  html: () => null,
  index: () => -1,
  toArray: () => [],
  get: (at?: number) => (at === undefined ? [] : undefined),
  [Symbol.iterator]: () => [].values(),
});

export const emptyDocument: object = withGaps(
  'cheerio',
  Object.assign(() => emptySelection(), { root: emptySelection, ...each('html text xml', () => '') }),
);

const isEmpty = (html: unknown) =>
  /^(|\{\}|\[\]|\[object Object\]|<!doctype html>.*<body><\/body><\/html>)$/.test(String(html));

/** Any page but a made-up one needs the real parser. It adds no html and body elements, as cheerio's usual one does. */
function load(html: unknown, options?: Options, isDocument = true): unknown {
  if (html === undefined || html === null) throw new Error('cheerio.load() expects a string');
  if (isEmpty(html) || isUnknown(html)) return emptyDocument;
  const needsBody = isDocument && !options?.xml && !options?.xmlMode && !/<body/i.test(String(html));
  return (library('cheerio-parser').load as Fn)(
    needsBody ? `<html><head></head><body>${html}</body></html>` : String(html),
    options,
  );
}

export const cheerio = () => ({ load });
