import { defineRule, type Examination, type Fault } from '../core/rule.js';
import { namesOf, pathOf } from '../json/walk.js';
import { findInInputSchema } from '../secrets/schema.js';
import { looksRandom, looksReal } from '../secrets/values.js';
import { listOf } from '../text/words.js';

type Exposure =
  | { kind: 'value'; field?: string; keyword: string; isCertain: boolean; isListed: boolean }
  | { kind: 'unmarked'; fields: string[] };

/** As in "top secret: recipes2024", which may be a search as well as a password. */
const PHRASE = /^\p{L}+( \p{L}+)+: \p{L}+\d{1,4}$/u;

/** One finding for each field that holds a real-looking credential: the worst, since a baseline knows it by its field. */
function exposedValues(examination: Examination): Iterable<Fault<Exposure>> {
  const faults = new Map<string | undefined, Fault<Exposure>>();
  for (const { value, certain, node, keyword } of findInInputSchema(examination)) {
    const names = namesOf(node);
    const written = node.schema[keyword];
    const isCertain = certain && !(typeof written === 'string' && PHRASE.test(written));
    // A description often shows a made-up password, so only a random-looking key counts there.
    const isReal = looksReal(value) && (keyword !== 'description' || looksRandom(value));
    if (!isReal || faults.get(names[0])?.severity === 'error') continue;
    const isListed = JSON.stringify(examination.tool ?? '').includes(JSON.stringify(value).slice(1, -1));
    faults.set(names[0], {
      severity: isCertain && isListed ? 'error' : 'warning',
      field: names[0],
      at: [...pathOf(node), keyword],
      data: { kind: 'value', field: names.join('.') || undefined, keyword, isCertain, isListed },
    });
  }
  return faults.values();
}

export const secretExposed = defineRule<Exposure>({
  severity: 'note',
  summary: 'A credential is in the schema, or a secret field is listed as plain text.',
  *find(examination) {
    const exposed = [...exposedValues(examination)];
    yield* exposed;
    const { model, fields } = examination;
    const names = fields
      .filter(
        ({ name, declared }) => model && declared.isSecret === true && !exposed.some(({ field }) => field === name),
      )
      .map(({ name }) => name);
    if (names.length === 0) return;
    yield {
      field: names.length === 1 ? names[0] : undefined,
      at: ['properties', names[0] ?? '', 'isSecret'],
      data: { kind: 'unmarked', fields: names },
    };
  },
  word(data) {
    if (data.kind === 'unmarked')
      return {
        message: `The listing does not mark ${listOf(data.fields.map((name) => `"${name}"`))} as secret, so the value passes through the model's context.`,
        advice: "Where it is the Actor's own credential, read it from an environment variable.",
      };
    const { field, keyword, isCertain, isListed } = data;
    const place = `The ${keyword} of ${field === undefined ? 'the schema' : `"${field}"`}`;
    const readers = isListed ? 'the listing shows it to every agent' : 'whoever can read the schema can read it';
    return {
      message: `${place} holds what ${isCertain ? 'looks like a real' : 'may be a'} credential, and ${readers}.`,
      advice:
        'Revoke the credential, and take it out of the schema. Read it from an environment variable, or let each user bring their own.',
    };
  },
});
