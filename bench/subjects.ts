// Precision and recall of the subject inference. The labels are model-labelled, and name the fields of public Actors
// that FIRSTCALL_CORPUS must hold. The inference was tuned only on `tuning`.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { check, loadTargets } from '../src/index.js';

async function measure(corpus: string) {
  const { targets } = await check(await loadTargets(join(corpus, 'actors')), { code: false });
  function judged(line: string) {
    const [actor, name, label] = line.split('\t');
    const target = targets.find(({ path }) => path?.includes(`actors/${actor}/`));
    const field = target?.fields.find((candidate) => candidate.name === name);
    if (!field) throw new Error(`${corpus} lacks the labelled field "${name}" of ${actor}.`);
    return { isSubject: label === 'subject', isInferred: field.kind === 'subject' };
  }
  function scores(...sets: string[]) {
    const lines = sets.flatMap((set) => readFileSync(`bench/labels/${set}.tsv`, 'utf8').trim().split('\n').slice(1));
    const fields = lines.map(judged);
    const subjects = fields.filter(({ isSubject }) => isSubject).length;
    const inferred = fields.filter(({ isInferred }) => isInferred).length;
    const found = fields.filter(({ isSubject, isInferred }) => isSubject && isInferred).length;
    return {
      fields: fields.length,
      subjects,
      found,
      'false alarms': inferred - found,
      'precision, %': Math.round((100 * found) / inferred),
      'recall, %': Math.round((100 * found) / subjects),
    };
  }
  return {
    'not tuned on': scores('held-out', 'familiar'),
    'held-out': scores('held-out'),
    familiar: scores('familiar'),
    tuning: scores('tuning'),
  };
}

const { FIRSTCALL_CORPUS } = process.env;
if (FIRSTCALL_CORPUS) console.table(await measure(FIRSTCALL_CORPUS));
else console.log('Not measured: set FIRSTCALL_CORPUS to the folder of public Actors that bench/labels names.');
