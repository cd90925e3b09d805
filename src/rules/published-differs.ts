import { type Difference, fieldOf, schemaDifferences } from '../apify/differences.js';
import type { Rule } from '../core/rule.js';
import { locator } from '../json/document.js';
import { isObject, valueAt } from '../json/values.js';
import { redactor } from '../secrets/redact.js';
import { clip } from '../text/words.js';

const SHOWN_LENGTH = 60;
const LEAD_IN = 20;
const VALUE_KEYWORDS = ['default', 'prefill', 'example'];

/** Both values, each cut so that the place where they part stays in view. */
function excerpts({ local, published }: Difference): string[] {
  const [here = 'absent', there = 'absent'] = redactor([])([local, published]).map((value) => JSON.stringify(value));
  let shared = 0;
  while (shared < here.length && here[shared] === there[shared]) shared++;
  const from = shared > SHOWN_LENGTH - LEAD_IN ? shared - LEAD_IN : 0;
  return [here, there].map((text) => clip(from > 0 ? `…${text.slice(from)}` : text, SHOWN_LENGTH));
}

function inWords(difference: Difference, build: string, isSecret: boolean): string {
  const { path, local, published } = difference;
  const field = fieldOf(difference);
  const where = local === undefined ? `in ${build}, and not locally` : `locally, and not in ${build}`;
  if (path.length === 0) return `there is an input schema ${where}`;
  if (path[0] === 'required') return `it is required ${where}`;
  const keyword = path.slice(field === undefined ? 0 : 2).join('.');
  if (keyword === '') return `it exists ${where}`;
  // An object may hold a secret under any key.
  const isInObject = path.length > 3 && path.slice(2).some((key) => VALUE_KEYWORDS.includes(String(key)));
  if (isSecret || isInObject || [local, published].flat().some(isObject)) return `${keyword} differs from ${build}`;
  const [here, there] = excerpts(difference);
  return `${keyword} is ${here} locally, and ${there} in ${build}`;
}

export const publishedDiffers: Rule = {
  severity: 'error',
  summary: 'The input schema in the published build is not the local one.',
  *find({ target, fields }) {
    if (target.kind !== 'actor' || !target.comparison) return;
    const { local, buildNumber } = target.comparison;
    const build = buildNumber === undefined ? 'the default build' : `build ${buildNumber}`;
    const { source } = local;
    const locate = source && locator(source.document);

    const byField = new Map<string | undefined, Difference[]>();
    for (const difference of schemaDifferences(local.actor.schema, target.actor.schema)) {
      byField.set(fieldOf(difference), [...(byField.get(fieldOf(difference)) ?? []), difference]);
    }
    for (const [field, differences] of byField) {
      const isSecret =
        fields.some(({ name, secret }) => secret && name === field) ||
        valueAt(local.actor.schema, ['properties', field ?? '', 'isSecret']) === true;
      const said = differences.map((difference) => inWords(difference, build, isSecret));
      const [{ path }] = differences as [Difference];
      yield {
        field,
        message: `${field === undefined ? 'The schema' : `"${field}"`} differs: ${said.join('; ')}.`,
        advice:
          'If the local schema is right, release it with `firstcall ship`. If not, `apify pull` fetches the source.',
        location: source && locate?.([...source.at, ...path]),
      };
    }
  },
};
