import { hasType, type Schema } from '../json/schema.js';
import { remembered } from '../system/remembered.js';
import { spaced } from '../text/words.js';
import { isOrdinaryText } from './values.js';

/**
 * What a name says of its value. `certain`: a credential. `likely`: a credential unless the value is an ordinary
 * word, as a coin is a "token". `possible`: the same in a URL, a header or a variable, and mostly data in JSON.
 */
export type Naming = 'certain' | 'likely' | 'possible';

const KEY_KINDS = 'api|access|private|secret|licen[sc]e|subscription|auth|signing|encryption|master|service|consumer';
const TOKEN_KINDS = 'api|access|auth|oauth|refresh|bearer|bot|secret|session|security|personal|integration|csrf|xsrf';
const CERTAIN = new RegExp(
  `(pass(word|wd|phrase|code)|secret|credential|(${KEY_KINDS}|role|app) ?key|(${TOKEN_KINDS}) ?token|` +
    '\\b(authorization|pwd|jwt|bearer|cookie|mnemonic|seed phrase|li at))s?$',
);
const LIKELY = /(token|\b(auth|pat|pass|pw|session ?id|sessid|csrf|xsrf))$/;
const POSSIBLE = /\b(keys?|tokens|sig|signature|session|sid|app ?id)$/;
/** These words make a key or a token something else: a place in a list, a count, or a switch. */
const HARMLESS =
  /\b(page|paging|pagination|next|continuation|cursor|sync|max|min|per|idempotency|public|publishable)\b|\b(sort|cache|primary|foreign|unique|record|partition|dedupe?|project|issue|store) keys?$|^(use|has|is|include|save|extract) /;
/** Words that may follow a credential's name and leave it one. */
const SUFFIX = /( (\d+|value|string|str|json|header|list|base64|b64|hex|override))+$|\d+$/;

/** A doctor has credentials and a bakery has cookies. Unlike a password, the secret kind is never a few plain words. */
const TWO_MEANINGS = /(cookie|credential|authorization)s?$/i;
const meansOther = (name: string, value: unknown) => TWO_MEANINGS.test(name) && isOrdinaryText(value);

/** What a name says of its values, or of this one. */
export function namingOf(name: string, value?: unknown): Naming | undefined {
  const naming = namingOfName(name);
  return naming && meansOther(name, value) ? undefined : naming;
}

const namingOfName = remembered((name): Naming | undefined => {
  if (name.length > 100) return undefined;
  const words = spaced(name).trim().replace(SUFFIX, '');
  if (HARMLESS.test(words)) return undefined;
  if (CERTAIN.test(words)) return 'certain';
  return LIKELY.test(words) ? 'likely' : POSSIBLE.test(words) ? 'possible' : undefined;
});

/** A title without its remarks: "🔑 OpenAI API key (optional)" gives "OpenAI API key". */
const titleWords = remembered((title) =>
  title
    .slice(0, 200)
    .replace(/\(.*?\)|\[.*?\]|( [-–—] | for |[:,]).*/g, '')
    .replace(/[^\p{L}\d]+/gu, ' ')
    .trim(),
);

const OF_A_COIN = /\b(symbol|ticker|mint|contract|coin|crypto\w*|erc-?20|token address)\b/i;
const FOR_ACCESS = /\b(api|access|auth|bearer|secret|private)[ -](key|token)\b|\bauthenticat/i;

const isMarkedSecret = (schema: Schema): boolean => schema.isSecret === true || schema.format === 'password';

/** What a field's mark, name and title say of its value. */
export function fieldNaming(name: string, schema: Schema, value?: unknown): Naming | undefined {
  if (isMarkedSecret(schema)) return 'certain';
  if (schema.enum || hasType(schema, 'boolean') || hasType(schema, 'integer') || hasType(schema, 'number'))
    return undefined;
  const byName = namingOf(name, value);
  const byTitle = typeof schema.title === 'string' ? namingOf(titleWords(schema.title), value) : undefined;
  if (byName === 'certain' || byTitle === 'certain') return 'certain';
  if (!byName && !byTitle) return undefined;
  // The name or the title is a "token" or a "key", and the texts may say of which kind.
  const texts = `${spaced(name)} ${schema.title} ${String(schema.description).slice(0, 200)}`;
  if (OF_A_COIN.test(texts)) return undefined;
  if (FOR_ACCESS.test(texts)) return 'certain';
  return byTitle === 'likely' ? byTitle : (byName ?? byTitle);
}

/** Whether a field is for a credential. */
export function isSecretField(name: string, schema: Schema): boolean {
  const naming = fieldNaming(name, schema);
  return naming === 'certain' || naming === 'likely';
}
