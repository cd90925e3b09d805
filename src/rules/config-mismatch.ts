import type { Rule } from '../core/rule.js';
import { own } from '../json/values.js';
import { namesTarget } from '../text/name-pattern.js';
import { didYouMean } from '../text/near-miss.js';

export const configMismatch: Rule = {
  severity: 'warning',
  summary: 'The config names a field that the target lacks, or gives it a sample that it refuses.',
  *find({ config, target, tool, fields, settings, accepts }) {
    if (!config.targets || !tool) return;
    const advice = 'Correct the config. This entry has no effect.';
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
    for (const name of new Set(named)) {
      if (!known.includes(name))
        yield {
          field: name,
          message: `The config names "${name}", and there is no such field.${didYouMean(name, known)}`,
          advice,
        };
    }
    for (const field of fields) {
      const sample = own(settings.samples, field.name);
      if (sample !== undefined && !accepts(field, sample))
        yield { field: field.name, message: `The config's sample for "${field.name}" is not a valid value.`, advice };
    }
  },
};
