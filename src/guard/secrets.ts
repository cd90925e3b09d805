import type { Field } from '../core/report.js';
import { isObject, type JsonObject, own } from '../json/values.js';
import { ownSecrets, secretsIn } from '../secrets/fields.js';
import { redactor } from '../secrets/redact.js';
import { spaced } from '../text/words.js';

const SHORTEST = { part: 8, guessed: 12 };
/** Parts of a cookie or a login that say what it is for, and rightly turn up in records. */
const DESCRIPTIVE = /\b(name|domain|path|url|host|site|type|user|username|email|expires|date)$/;

function keyParts(value: unknown): string[] {
  if (typeof value === 'string') return value.length >= SHORTEST.part ? [value] : [];
  if (!isObject(value)) return Array.isArray(value) ? value.flatMap(keyParts) : [];
  return Object.entries(value).flatMap(([key, inner]) => (DESCRIPTIVE.test(spaced(key)) ? [] : keyParts(inner)));
}

/**
 * A message may lose a word too many. A record is the answer, so it loses only what is surely a secret:
 * an asked field that is named like one may be none, as a coin is a "token".
 */
export function redactorMaker(pin: JsonObject, fields: readonly Field[]) {
  const markedNames = fields.flatMap(({ name, declared }) => (declared.isSecret ? name : []));
  const guessed = [...secretsIn(pin, fields), ...fields.flatMap(ownSecrets)];
  const guessedKeys = guessed.flatMap(keyParts).filter(({ length }) => length >= SHORTEST.guessed);
  return (args: unknown) => {
    const input = { ...(isObject(args) ? args : {}), ...pin };
    const marked = markedNames.map((name) => own(input, name));
    const markedKeys = marked.map((value) => (typeof value === 'object' ? keyParts(value) : value));
    const token = process.env.APIFY_TOKEN;
    return { inMessage: redactor([token, marked, guessed]), inRecord: redactor([token, markedKeys, guessedKeys]) };
  };
}
