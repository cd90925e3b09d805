import { defineRule } from '../core/rule.js';
import { own } from '../json/values.js';
import { namesTarget } from '../text/name-pattern.js';
import { nearMiss } from '../text/near-miss.js';

type Data =
  | { code: 'no-target'; entry: string; meant: string }
  | { code: 'no-field'; field: string; meant?: string }
  | { code: 'refused-sample'; field: string };

/** A value that a set-up call captures is not known until that call is made. */
const usesCapture = (sample: unknown) => /\{\{[^{}"]+\}\}/.test(JSON.stringify(sample));

function messageOf(data: Data): string {
  if (data.code === 'refused-sample') return `The config's sample for "${data.field}" is not a valid value.`;
  const [name, noun] = data.code === 'no-target' ? [data.entry, 'target'] : [data.field, 'field'];
  const hint = data.meant === undefined ? '' : ` Did you mean "${data.meant}"?`;
  return `The config names "${name}", and there is no such ${noun}.${hint}`;
}

export const configMismatch = defineRule<Data>({
  severity: 'warning',
  summary: 'The config misspells a target, names a field that it lacks, or gives a sample that it refuses.',
  *find({ config, target, tool, fields, settings, accepts }) {
    for (const entry of target.misspelledAs ?? []) yield { data: { code: 'no-target', entry, meant: target.name } };
    if (!config.targets || !tool) return;
    const known = fields.map(({ name }) => name);
    // An entry with a wildcard is for whichever targets have its fields.
    const exact = Object.entries(config.targets).filter(
      ([pattern]) => !pattern.includes('*') && namesTarget(pattern, target.name),
    );
    const named = exact.flatMap(([, entry]) => [
      ...(entry.subjects ?? []),
      ...(entry.settings ?? []),
      ...Object.keys(entry.samples ?? {}),
    ]);
    for (const field of new Set(named)) {
      if (!known.includes(field)) yield { field, data: { code: 'no-field', field, meant: nearMiss(field, known) } };
    }
    for (const field of fields) {
      const sample = own(settings.samples, field.name);
      if (sample !== undefined && !usesCapture(sample) && !accepts(field, sample))
        yield { field: field.name, data: { code: 'refused-sample', field: field.name } };
    }
  },
  word: (data) => ({ message: messageOf(data), advice: 'Correct the config. This entry has no effect.' }),
});
