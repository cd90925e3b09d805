import type { Field } from '../core/report.js';
import { hasType } from '../json/schema.js';
import { spaced } from '../text/words.js';

const SCOPE =
  /\b(countr(y|ies)|market(place)?s?|regions?|state|cit(y|ies)|locations?|geo|gl|hl|locales?|lang(uage)?s?|currenc(y|ies)|time ?zone|units?|years?|season|period|time ?(range|frame)|date ?range|domain|tld|storefront)( (codes?|names?|filter|id))?$/;
const PLUMBING = /\b(prox(y|ies)|max|min|limit|aws|s3|bucket|exclude\w*|field|selector)\b/;

/** Whether a setting says where, when or in what unit an answer holds, so that its default changes what it means. */
export function setsScope({ name, declared, secret }: Field): boolean {
  if (secret || declared.editor === 'hidden' || hasType(declared, 'boolean') || hasType(declared, 'object'))
    return false;
  const phrases = [name, declared.title ?? ''].map((text) => spaced(text.replace(/\(.*/, '')).trim());
  return phrases.some((words) => SCOPE.test(words)) && !PLUMBING.test(phrases.join(' '));
}
