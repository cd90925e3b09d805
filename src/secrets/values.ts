import { spaced } from '../text/words.js';
import type { Naming } from './names.js';

export const REDACTED = '[secret]';

/** A template, a variable's name, or one character repeated. */
const TEMPLATE =
  /^(<[^<>]*>|\[[\w .-]*\]|\{[\w .-]*\}|%\w+%|%[sd]|\$[A-Z_]+|(.)\2*)$|^\$\{|\$\{[^{}]*\}|\{\{[^{}]*\}\}|\[secret\]/;
/** What stands for the part of a key that is left out, as in "sk-..." and "ghp_xxxx". */
const FILLER = /\.{3,}|…|x{4,}|\*{3,}|•{3,}/gi;
const CREDENTIAL_WORD = '(api ?key|key|token|secret|pass|password|cookies?|credentials?|user|username|id|url|value)';
const INSTRUCTION = new RegExp(
  `^(\\w+ ){0,3}((your|paste|insert|enter|replace) ?(\\w+ ){0,4}(${CREDENTIAL_WORD}|me)\\b|placeholder\\b|(\\w+ )here$)`,
);
/** Made only of the words that describe a credential, such as "api-key" or "example password". */
const GENERIC = new RegExp(
  `^((${CREDENTIAL_WORD}|${`my a an the x api access auth authorization set bearer basic pwd session name string text example sample demo dummy test none
    null undefined true false include omit same origin optional required change me todo redacted`.replace(
    /\s+/g,
    '|',
  )})( |$)|change|my)+$`,
);
const LONGEST_PLACEHOLDER = 80;

/** Whether a value only shows where a credential goes. Such a value is neither hidden nor reported. */
export function isPlaceholder(value: string): boolean {
  const text = value.trim();
  if (TEMPLATE.test(text)) return true;
  const unfilled = text.replace(FILLER, '');
  if (unfilled !== text && /^[a-z_/ .=-]{0,16}$/i.test(unfilled)) return true;
  const words = text.length <= LONGEST_PLACEHOLDER ? spaced(text) : '';
  return INSTRUCTION.test(words) || GENERIC.test(words);
}

const kindOf = (char: string) => (char <= '9' ? 'digit' : char <= 'Z' ? 'upper' : 'lower');

/** How often a run of letters and digits changes between digits, capitals and small letters, as words seldom do. */
function changeRate(run: string): number {
  let changes = 0;
  for (let at = 1; at < run.length; at++) {
    const [before, here] = [kindOf(run.charAt(at - 1)), kindOf(run.charAt(at))];
    if (before !== here && !(before === 'upper' && here === 'lower')) changes++;
  }
  return changes / run.length;
}

const SHORTEST_RANDOM = 16;
const RANDOM_CHANGE_RATE = 0.22;
/** A wallet's or a contract's address, which is public. */
const CHAIN_ADDRESS = /^0x[\da-f]{40}$/i;

/** Whether a value looks machine-made, as a key does and a word, a path or a model's name does not. */
export function looksRandom(value: string): boolean {
  if (value.length < SHORTEST_RANDOM || !/^[\w+/=.~:%|-]+$/.test(value) || CHAIN_ADDRESS.test(value)) return false;
  const runs = value.match(/[a-z\d]{4,}/gi) ?? [];
  const mixed = runs.filter((run) => changeRate(run) >= RANDOM_CHANGE_RATE).join('').length;
  const all = runs.join('');
  const isUuid = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(value);
  const isHex = /^[\da-f]{24,}$/i.test(value) && /\d/.test(value) && /[a-f]/i.test(value);
  return new Set(all).size >= 8 && (isUuid || isHex || (mixed >= SHORTEST_RANDOM && mixed >= all.length / 2));
}

const isPathOrUrl = (value: string) => /^(~?\.{0,2}\/|[a-z]:\\|[a-z]+:\/\/)/i.test(value);
const WORDS = /^\$?\p{L}{1,14}([-_. ]\p{L}{1,14})*$/u;
const NUMBER_OR_TIME = /^([\d.,:-]{1,15}|\d{4}-\d\d-\d\dT[\d:.+-]+Z?)$/;
const SHORTEST_OPAQUE = 8;

/** Whether a value is no word, number, time, path or address, so that it would not turn up in a text by chance. */
export function isOpaque(value: string): boolean {
  if (value.length < SHORTEST_OPAQUE || /\s/.test(value) || CHAIN_ADDRESS.test(value)) return false;
  if (isPathOrUrl(value)) return false;
  return WORDS.test(value) ? /secret|token|passw/i.test(value) || looksRandom(value) : !NUMBER_OR_TIME.test(value);
}

/** Whether a value is a few words, or a list of such, with nothing of a login, a cookie or a key about it. */
export function isOrdinaryText(value: unknown): boolean {
  if (Array.isArray(value)) return value.every(isOrdinaryText);
  if (typeof value !== 'string' || /[=:{[]|^(basic|bearer|token) /i.test(value)) return false;
  return !value.split(/[\s,]+/).some((word) => isOpaque(word) || /\d.*\d/.test(word));
}

/** Whether a value is a credential, given what its name says. */
export function isSecretValue(value: string, naming: Naming | undefined): boolean {
  if (naming === undefined || value.trim() === '' || isPlaceholder(value)) return false;
  if (naming !== 'certain') return isOpaque(value) || looksRandom(value);
  // GOOGLE_APPLICATION_CREDENTIALS and PWD hold paths.
  return !/^(~?\.{0,2}\/[\w .@-]+){2,}\/?$/.test(value) || looksRandom(value);
}

const MADE_UP =
  /example|sample|dummy|fake|mock|demo|changeme|your|(?<!k_)test|foobar|secret.?(key|token|value)|my.?(api|key|token|secret|pass)/i;
const STOCK_PASSWORD = /^(my|proxy|pass|p[a@]ssw[o0]rd|secret|token|key|api|admin|user|[-_])+\d{0,6}!?$/i;
const COUNTING = /012345|123456|234567|abcdef|qwerty|abc123|(.)\1{5}/i;

/** Whether a secret looks like one that works, and not like one that was made up for a manual. */
export const looksReal = (secret: string): boolean =>
  (isOpaque(secret) || looksRandom(secret)) &&
  /\d|[a-z][A-Z]/.test(secret) &&
  !MADE_UP.test(secret) &&
  !STOCK_PASSWORD.test(secret) &&
  !COUNTING.test(secret) &&
  secret.search(FILLER) === -1;
