import type { FieldKind } from '../contracts/report.js';
import { hasType, type Schema } from '../json/schema.js';
import { spaced } from '../text/words.js';

export interface Inference {
  kind: FieldKind;
  because: string;
}

const wordSet = (text: string) => new Set(text.split(/\s+/));

/** Things that a call is about, in the singular. */
const SUBJECT_NOUNS = wordSet(`url uri link website site domain query queries search term keyword phrase hashtag topic
  question prompt task goal text content message input username handle profile account channel playlist
  subreddit company companies business brand product asin sku isbn ean symbol ticker location city cities town address
  addresses place zip zipcode postcode destination origin role position job title occupation profession industry
  industries niche sector repo repository repositories package video post article document image audio file dataset
  spreadsheet entity entities name make vin description interest artist author competitor wallet phone doi target
  source feed sitemap idea theme skill`);

/** Any of these in a name says how the work is done, or where its results go. */
const SETTING_WORDS =
  wordSet(`max min limit proxy proxies token key secret password cookie cookies credentials auth session
  webhook callback notification notify alert slack discord telegram smtp output export save index collection
  namespace database db bucket host server endpoint api base selector function script regex pattern patterns glob globs
  pseudo exclude excludes excluded ignore ignored skip block blocked blacklist not negative allowed filter filters format
  sort order language locale lang timezone currency header headers agent model llm system template field fields column
  columns type types mode style tone level config options settings custom store storage folder vault table sheet prefix
  suffix date time debug log login include extensions provider branch error reporting cache queue actor extend label
  client mcp s3 aws mongo mongodb redis postgres supabase qdrant weaviate pinecone milvus chroma elasticsearch`);

const PERSON_WORDS = wordSet('full first last person user screen');
const FILLERS = wordSet('inline list string strings id ids number numbers code codes path paths array direct');
const SETTING_EDITORS = wordSet('proxy javascript python hidden globs pseudoUrls keyValue datepicker checkbox');
const SUBJECT_TEXT =
  /\b(to|you want to) (search|scrape|look ?up|analy[sz]e|crawl|check|research|summari[sz]e|translate|monitor|track)\b|\bsearch (term|quer|keyword|phrase)/i;
/** Words about a service to use, a place to write to, or a way to narrow results. */
const SETTING_TEXT =
  /\b(connect to|instance|regular expression|only (keep|include|return)|(where|to which|in which)\b.{0,40}\b(stored|saved|sent|written|pushed)|to (store|save|send|write|push|log in))\b|^(your|optional additional)\b(?!.*\b(query|search|question|prompt|text|website|company))/i;
const CREDENTIAL = /\b(password|passwd|secret|token|cookies?|credentials?|(api|access|private|license) ?key)$/;

const isOneOf = (words: Set<string>, word: string) =>
  words.has(word) || (word.endsWith('s') && words.has(word.slice(0, -1)));
const isSubjectNoun = (word: string) => isOneOf(SUBJECT_NOUNS, word);
const subject = (because: string): Inference => ({ kind: 'subject', because });
const setting = (because: string): Inference => ({ kind: 'setting', because });

export const looksSecret = (name: string, schema: Schema): boolean =>
  schema.isSecret === true ||
  schema.format === 'password' ||
  (!hasType(schema, 'boolean') && CREDENTIAL.test(spaced(name)));

/** What a name alone says. "urlsToCheck" is about its urls, and "appIds" about its apps. */
function inferFromName(name: string): Inference | undefined {
  const words = spaced(name)
    .replace(/base64|(?<!\bs)\d+/g, '')
    .trim()
    .split(' ');
  const marker = words.find((word) => isOneOf(SETTING_WORDS, word));
  if (marker) return setting(`"${marker}" in its name`);
  const clause = words.findIndex((word, at) => at > 0 && ['to', 'for', 'from', 'or'].includes(word));
  const phrase = clause > 0 ? words.slice(0, clause) : words;
  const head = phrase.findLast((word) => !FILLERS.has(word));
  // A name is a subject only if it is a person's, or that of something that is a subject itself.
  const named = head?.startsWith('name') ? phrase.at(-2) : undefined;
  if (named !== undefined && (named === 'file' || !(isSubjectNoun(named) || PERSON_WORDS.has(named)))) return undefined;
  if (head !== undefined && isSubjectNoun(head)) return subject(`"${head}" in its name`);
  return /ids?$/.test(phrase.at(-1) ?? '') && (phrase.length > 1 || /ids$/.test(name))
    ? subject('its name is that of an id')
    : undefined;
}

const COUNTING = /\b(max|min|limit|count|per|size|timeout|depth|page|pages|offset|top|num|days|results|items)\b/;

/** Whether a field says what a call is about, or how it is done. */
export function inferKind(name: string, schema: Schema, isRequired: boolean): Inference {
  if (looksSecret(name, schema)) return setting('it is a credential');
  if (hasType(schema, 'boolean')) return setting('it is a switch');
  if (schema.editor === 'requestListSources') return subject('it is a list of URLs');
  if (SETTING_EDITORS.has(schema.editor ?? '')) return setting(`its editor is ${schema.editor}`);
  if (hasType(schema, 'integer') || hasType(schema, 'number')) {
    const words = spaced(name);
    const identifies = /\b(year|id|latitude|longitude|lat|lng|lon)$/.test(words) && !COUNTING.test(words);
    return identifies && isRequired
      ? subject('it is a required number that identifies something')
      : setting('it is a number');
  }
  if (hasType(schema, 'object') && !isRequired) return setting('it is an optional object');
  const isChoice = Boolean(schema.enum ?? schema.items?.enum);
  if (isChoice && !isRequired) return setting('it is an optional choice');

  // A "model" is an AI model, and so a setting, unless the text says that it is a product's.
  if (
    /^models?$/i.test(name) &&
    /\b(vehicle|car|device|phone|product|make)\b/i.test(`${schema.title} ${schema.description}`)
  ) {
    return subject('it is the model of a product');
  }
  const byName = inferFromName(name);
  if (isChoice)
    return byName?.kind === 'subject' && !/source|target|input|site|task/i.test(name)
      ? byName
      : setting('it is a choice');
  if (byName?.kind === 'setting') return byName;
  const [opening = ''] = String(schema.description ?? '').split(/(?<=\w\w)\.\s|\n/, 1);
  if (SETTING_TEXT.test(opening)) return setting('its description says how, not what');
  if (byName) return byName;
  if (SUBJECT_TEXT.test(opening) && !/countr|region|categor/i.test(name))
    return subject('its description names what to work on');
  return isRequired && !/country|region|email/i.test(name)
    ? subject('it is required, and free in form')
    : setting('nothing marks it as a subject');
}
