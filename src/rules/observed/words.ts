import { spaced } from '../../text/words.js';

const REASON =
  /\b(no|none|nothing|not|never|cannot|\w+n't|unable|unavailable|unreachable|unknown|fail\w*|errors?|invalid|empty|blank|missing|required?|must|because|below|above|filtered|excluded|dropped|match\w*|try|please|provide|blocked|refused|down|timed out)\b/i;
/** Counts that say nothing went wrong, as in the line that Crawlee ends every run with. */
const ALL_IS_WELL = /\b(0|no|without) (failed|failures?|errors?)( requests)?\b|\b(failed|errors?): 0\b/gi;
const STOCK_WORDS =
  /\b(done|finished|completed?|success\w*|succeeded|actor|run|total|requests?|crawle[dr]|pages?|start\w*|scrap\w+|saved|pushed|processed|items?|rows?|results?|desired|concurrency|the|all|in|of|to|for|with|and)\b/gi;
/** So many words of its own make a sentence, in whatever language. */
const SENTENCE_WORDS = 6;

/** The prose in an answer. Of JSON, that is its texts and not its keys. */
function proseOf(text: string): string {
  const texts: string[] = [];
  try {
    JSON.parse(text, (_key, value) => (typeof value === 'string' ? texts.push(value) : value));
    return texts.filter((value) => value.includes(' ')).join(' ');
  } catch {
    return text;
  }
}

/** Whether a text gives a reason, as "No lead scored 90 or more" does and "Done" does not. */
export function explains(text = ''): boolean {
  const prose = proseOf(text).replace(ALL_IS_WELL, '');
  const ownWords = prose.replace(STOCK_WORDS, '').match(/\p{Script=Han}|\p{L}{2,}/gu) ?? [];
  return REASON.test(prose) || ownWords.length >= SENTENCE_WORDS;
}

export const mentionsExample = (text = ''): boolean =>
  /\b(example|sample|demo|default(s|ed|ing)?|fall(s|ing)? ?back|fell back)\b(?!\.\w)/i.test(text);

/** A row key that is for the reader, and not part of the data. */
export const isRemarkKey = (key: string): boolean =>
  /\b(notices?|notes?|message|warnings?|errors?|reason|hint|info)$/.test(spaced(key));

/** The runtime's own words for a value that is not there. */
export const isCrash = (text = ''): boolean =>
  /Cannot (read propert|destructure|convert undefined)|is not iterable|Received undefined|\b(Key|Index)Error\b|NoneType|nil pointer|NullPointer|NullReference/.test(
    text,
  );

/** A failure that no choice of arguments would have prevented. */
export const isOutage = (text = ''): boolean =>
  /\b(E(CONN\w+|NOTFOUND|TIMEDOUT|AI_AGAIN)|fetch failed|socket hang up|timed out|rate.?limit\w*|too many requests|quota|unauthori[sz]ed|unauthenticated|forbidden|service unavailable|bad gateway|environment variable|env var)\b|\b(status|code|HTTP|error)\W{1,3}(40[123]|429|5\d\d)\b/i.test(
    text,
  );

/** Whether a text holds a field's name as a word, in any of its spellings. */
export const namesField = (text: string, name: string): boolean => {
  const words = (phrase: string) =>
    ` ${spaced(phrase)
      .replace(/[^\p{L}\d]+/gu, ' ')
      .trim()} `;
  return words(text).includes(words(name));
};
