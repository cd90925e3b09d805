import { type Actor, actorFromSchema } from '../src/index.js';

const WORDS = (
  'search page result company profile review price listing product country language filter newest oldest date ' +
  'category seller rating comment image video link address phone salary keyword region brand stock offer detail ' +
  'the of to and for with from each when only leave empty include return collect maximum number that will be'
).split(' ');

const KINDS: ((word: string) => object)[] = [
  (word) => ({ type: 'string', editor: 'textfield', prefill: word }),
  () => ({ type: 'integer', default: 20, minimum: 1, maximum: 500 }),
  () => ({ type: 'boolean', default: false }),
  (word) => ({ type: 'array', editor: 'stringList', prefill: [word] }),
  (word) => ({ type: 'string', editor: 'select', enum: [word, 'any'], enumTitles: ['One', 'All'], default: 'any' }),
  (word) => ({ type: 'array', editor: 'requestListSources', prefill: [{ url: `https://example.com/${word}` }] }),
  () => ({ type: 'object', editor: 'proxy', prefill: { useApifyProxy: true } }),
];

/** Actors of 4 to 16 fields, the same each time. No two share their text, which would flatter a compressed page. */
export function* portfolio(count: number): Iterable<Actor> {
  let state = 1;
  const below = (limit: number) => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
  const words = (length: number) => Array.from({ length }, () => WORDS[below(WORDS.length)]).join(' ');

  for (let number = 1; number <= count; number++) {
    const fields = Array.from({ length: 4 + below(13) }, (_, at): [string, object] => [
      `${words(1)}${at}`,
      { title: words(3), description: `${words(8 + below(30))}.`, ...KINDS[below(KINDS.length)]?.(words(1)) },
    ]);
    const required = fields.slice(0, below(3)).map(([name]) => name);
    const schema = {
      title: words(3),
      type: 'object',
      schemaVersion: 1,
      properties: Object.fromEntries(fields),
      required,
    };
    yield actorFromSchema(schema, { name: `user/${words(1)}-scraper-${number}`, description: words(25) });
  }
}
