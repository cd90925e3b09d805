// Usage: tsx bench/words.ts FILE [--misses]. Precision and recall of the word lists on labelled texts.
// FILE is a TSV file with a header and four columns: label, language, the tool's fields (with commas between), text.
// A status message is labelled reason or no-reason; an error bug, missing, wrong, surroundings or other.
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { blameIn, blamesSurroundings } from '../src/rules/observed/refusal-words.js';
import { explains, isCrash, isOutage } from '../src/rules/observed/words.js';

const STATUSES = ['reason', 'no-reason'];
const ERRORS = ['bug', 'missing', 'wrong', 'surroundings', 'other'];

/** Each classifier with the labels that it should say yes to. */
const CLASSIFIERS: [name: string, labels: string[], says: (text: string, fields: string[]) => boolean][] = [
  ['explains', ['reason'], explains],
  ['isCrash', ['bug'], isCrash],
  ['blameIn: either', ['missing', 'wrong'], (text, fields) => blameIn(text, fields) !== undefined],
  ['blameIn: missing', ['missing'], (text, fields) => blameIn(text, fields) === 'missing'],
  ['blameIn: wrong', ['wrong'], (text, fields) => blameIn(text, fields) === 'wrong'],
  ['isOutage', ['surroundings'], isOutage],
  ['blamesSurroundings', ['surroundings'], blamesSurroundings],
];

const { values, positionals } = parseArgs({ options: { misses: { type: 'boolean' } }, allowPositionals: true });
const [file] = positionals;
if (file === undefined) throw new Error('Name a TSV file of labelled texts.');

const [, ...lines] = readFileSync(file, 'utf8').trimEnd().split(/\r?\n/);
const samples = lines.map((line, index) => {
  const [label = '', language, fields = '', text] = line.split('\t');
  if (text === undefined || ![...STATUSES, ...ERRORS].includes(label))
    throw new Error(`${file}:${index + 2} needs a known label and four columns.`);
  return { label, isEnglish: language === 'en', fields: fields.split(',').filter(Boolean), text };
});

const share = (part: number, whole: number) =>
  whole === 0 ? 'none' : `${part}/${whole} (${Math.round((100 * part) / whole)}%)`;

for (const [name, labels, says] of CLASSIFIERS) {
  const kinds = labels.includes('reason') ? STATUSES : ERRORS;
  for (const isEnglish of [true, false]) {
    const judged = samples
      .filter((sample) => sample.isEnglish === isEnglish && kinds.includes(sample.label))
      .map((sample) => ({ ...sample, said: says(sample.text, sample.fields), due: labels.includes(sample.label) }));
    const right = judged.filter(({ said, due }) => said && due).length;
    const precision = share(right, judged.filter(({ said }) => said).length);
    const recall = share(right, judged.filter(({ due }) => due).length);
    const language = isEnglish ? 'English' : 'other languages';
    console.log(`${name}, ${language}: ${judged.length} texts, precision ${precision}, recall ${recall}`);
    for (const { said, due, label, text } of values.misses ? judged : [])
      if (said !== due) console.log(`  ${said ? 'wrongly yes' : 'wrongly no'} (${label}): ${text}`);
  }
}
