import { spaced } from '../../text/words.js';

/** Words that deny, or that name a failure, in the languages that most authors write. */
const REASON =
  /(?<!\p{L})(no|none|nothing|not|never|cannot|\w+n't|unable|unavailable|unreachable|unknown|fail\w*|err(or|eur)\w*|invalid|empty|blank|missing|required?|must|because|filtered|excluded|dropped|blocked|refused|denied|exceeded|timed out|kein\w*|nicht|fehl\w+|aucune?|pas|impossible|ning[uú]n\w*|nenhum\w*|não|nessun\w*|non|geen|niet|žádn\w+|nie|нет|не)(?![\p{L}-])|没有|未找到|失败|无法|ません|없/iu;
/** A run that a cap cut short. Either word alone is common in a message that gives no reason. */
const CAPPED = [/\b(limit|max(imum)?)\b/i, /\b(reached|stopped)\b/i];
/** A count of zero reports that a thing did not happen, whatever the thing is called: "0 pages failed", "errors: 0". */
const ZERO_COUNT = /(?<![\w./])0( \p{L}+){1,3}(?! ?\p{L})|\p{L}+: 0(?= ?([,;)|]|\.?$|\. ))/gu;
const NO_FAILURE = /\b(0|no|without) (fail|error)\w*/gi;
/** Crawlee ends every crawl with this tally, and a run on the platform does not show who set its status message. */
const CRAWLEE_TALLY = /Total \d+ requests: \d+ succeeded, \d+ failed/;
/** One word, such as "Error" or "None", is no explanation. */
const FEWEST_WORDS = 2;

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

export const ownWordsIn = (text = ''): string[] =>
  proseOf(text)
    .toLowerCase()
    .match(/[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]|\p{L}{2,}/gu) ?? [];

/** Whether a text reads as a reason, as "No lead scored 90 or more" does and "Finished. Please rate us!" does not. */
export function explains(text = ''): boolean {
  const prose = proseOf(text).replace(CRAWLEE_TALLY, '').replace(ZERO_COUNT, '').replace(NO_FAILURE, '');
  const namesCause = REASON.test(prose) || CAPPED.every((word) => word.test(prose));
  return namesCause && ownWordsIn(prose).length >= FEWEST_WORDS;
}

/** A row key that is for the reader, and not part of the data. */
export const isRemarkKey = (key: string): boolean =>
  /\b(notices?|notes?|message|warnings?|errors?|reason|hint|info)$/.test(spaced(key));

/** A runtime does not put quotes around what "is not a function", but an author who names an argument does. */
const RUNTIME_WORDS =
  /cannot (read|set) propert|cannot (destructure|convert undefined|access '\w+' before)|(?<!["'`] )is not (iterable|a function|a constructor)|(^|: )\w+ is not defined$|\. Received undefined|maximum (call stack|recursion)|cannot find module '[./]|^Directory import '|NoneType|nil pointer|NullPointer|NullReference/im;
const BUG_CLASS = /\b(Type|Reference|Syntax|Key|Index|Attribute|Name|UnboundLocal|ZeroDivision|Indentation)Error\b/;
/** Runtimes use the same classes to turn down a bad address or bad JSON, and for a failed connection. */
const BAD_DATA = /\b(URL|JSON|fetch failed|regular expression)\b/;

/** A variable that holds a credential, or the file that sets it, reads the same in every language. */
export const namesCredential = (text: string): boolean =>
  /[A-Z\d]_(KEY|TOKEN|SECRET|PASSWORD)\b|(^|\s)\.env\b/.test(text);

/** Python reports an environment variable that is not set as a KeyError. */
const isUnsetVariable = (text: string) => /\bKeyError\b/.test(text) && namesCredential(text);

/** Whether an error is a mistake in the program, and not its answer to bad input. */
export const isCrash = (text = ''): boolean =>
  RUNTIME_WORDS.test(text) || (BUG_CLASS.test(text) && !BAD_DATA.test(text) && !isUnsetVariable(text));

/** An HTTP status keeps its shape in every language: "HTTP 503", "Erreur API: 500", "API Tavily (401)". */
const OUTAGE_STATUS = /\b((status|code|HTTP|API|error)\W{1,3}|(HTTP|API) [^\s:(]+(: | \())(40[123]|429|5\d\d)\b/i;
const OUTAGE_WORDS =
  /\b(E(CONN\w+|NOTFOUND|TIMEDOUT|AI_AGAIN)|fetch failed|socket hang up|timed out|rate.?limit\w*|too many requests|quota|unauthori[sz]ed|unauthenticated|forbidden|service unavailable|bad gateway|environment variable|env var)\b/i;

/** A failure that no choice of arguments would have prevented. */
export const isOutage = (text = ''): boolean => OUTAGE_STATUS.test(text) || OUTAGE_WORDS.test(text);

/** Whether a text holds a field's name as a word, in any of its spellings. */
export const namesField = (text: string, name: string): boolean => {
  const words = (phrase: string) =>
    ` ${spaced(phrase)
      .replace(/[^\p{L}\d]+/gu, ' ')
      .trim()} `;
  return words(text).includes(words(name));
};

/** The status with which an upstream or a server turned down the credentials, if a text shows one. */
export const authStatusIn = (text = ''): number | undefined =>
  Number(/\b40[13]\b/.exec(text)?.[0]) || (/\bunauth(ori[sz]|enticat)ed\b/i.test(text) ? 401 : undefined);

/** The name in a JavaScript ReferenceError, unless Node has a global of that name. */
export function undeclaredNameIn(text = ''): string | undefined {
  const name = /\bReferenceError: '?([\w$]+)'? is not defined/.exec(text)?.[1];
  return name && !(name in globalThis) ? name : undefined;
}
