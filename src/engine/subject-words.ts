/** Words are in the singular; the set also holds their plurals. */
const wordSet = (text: string): ReadonlySet<string> =>
  new Set(text.split(/\s+/).flatMap((word) => [word, `${word}s`, `${word}es`, word.replace(/y$/, 'ies')]));

/** What a call starts from. A tool often takes several of these, as alternatives. */
export const STARTING_POINTS =
  wordSet(`url uri link website site domain query q search term keyword phrase hashtag topic
  question prompt username user handle profile account channel playlist subreddit asin sku isbn ean symbol ticker repo
  repository package video post article document image audio file dataset spreadsheet vin wallet doi feed sitemap seed
  competitor`);

/** What one tool is about, and another only narrows or decorates its results with. */
export const FACETS = wordSet(`task goal text content message input company business brand product location city town
  address place zip zipcode postcode destination origin role position job title occupation profession industry niche
  sector entity name make description interest artist author phone target source idea theme skill`);

/** Any of these in a name says how the work is done, or where its results go. */
export const SETTING_WORDS = wordSet(`max min limit proxy token key secret password cookie credential auth session
  webhook callback notification notify alert slack discord telegram smtp output export save index collection
  namespace database db bucket host server endpoint api base selector function script regex pattern glob pseudo
  exclude excluded ignore ignored skip block blocked blacklist whitelist not negative allowed only must required
  previous processed seen existing known filter format sort order language locale lang timezone currency header agent
  model llm system template field column type mode style tone level config option setting store storage folder vault
  table sheet prefix suffix date time debug log login include extension provider connector branch error reporting
  cache queue actor extend label client mcp s3 aws mongo mongodb redis postgres supabase qdrant weaviate pinecone
  milvus chroma elasticsearch notion airtable preferred priority default fallback method strategy engine action
  operation quality version delimiter encoding interval period range wait click redirect referer recipient sender
  watermark logo`);

export const PERSON_WORDS = wordSet('full first last person screen');
/** Words that say what form a value takes, and not what it is. */
export const FILLERS = wordSet('inline list string id number code path array direct');
export const SETTING_EDITORS = wordSet('proxy javascript python hidden globs pseudoUrls keyValue datepicker checkbox');

const anyOf = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join('|'));

// The patterns below are matched against lower-case text.

export const PRODUCT_TEXT = /\b(vehicle|car|device|phone|product|make)\b/;
/** Names that are free in form, and still pick a market or a recipient far more often than a subject. */
export const SCOPE_NAME = /countr|region|email/;
/** Names of choices that say which kind of subject follows. */
export const SWITCHBOARD_NAME = /source|target|input|site|task|search/;
export const IDENTIFYING_NUMBER = /\b(year|id|latitude|longitude|lat|lng|lon)$/;
export const COUNTING = /\b(max|min|limit|count|per|size|timeout|depth|page|pages|offset|top|num|days|results|items)\b/;

export const WORK_TEXT = anyOf(
  /\bto (search|scrape|look ?up|scan|analy[sz]e|crawl|check|inspect|research|summari[sz]e|translate|monitor|track)\b/,
  /\bsearch (term|quer|keyword|phrase)/,
);

/** A service to use, an account to use it with, or a place to write to. */
export const PLUMBING_TEXT = anyOf(
  /\b(connect to|(?<!for )instance|regular expression|to (store|save|write|push|log in))\b/,
  /\b(where|to which|in which)\b.{0,40}\b(stored|saved|sent|written|pushed)\b/,
  /^your\b.*\b(username|account|domain|id|e-?mail|login)\b(?!.* to )/,
);
export const PLUMBING_TITLE = /\b(endpoint|webhook|callback|proxy|output|login|selector)\b/;

/** A choice among the tool's own offerings, written as free text. */
export const MENU_TEXT = /^((select|choose|pick) )?which\b/;

/** A way to narrow the results that another field asks for. */
export const NARROWING_TEXT = anyOf(
  /\b(filter(s|ed|ing)?|restrict|narrow|exclude|skip|ignore|fallback|matched against)\b/,
  /^only\b(?! used| if| when| for)|\bonly (keep|include|return|show|output)\b|\(include\)/,
);

export const SETTING_SECTION = /filter|advanced|output|export|notif|alert|integrat|deliver|proxy|authent|credential/;
