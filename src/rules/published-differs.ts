import type { Edit } from '../core/breaks.js';
import { defineRule } from '../core/rule.js';
import { locator } from '../json/document.js';
import { isObject, type JsonObject, type JsonPath, valueAt } from '../json/values.js';
import { contrast } from '../text/contrast.js';
import { quote } from '../text/words.js';

const VALUE_KEYWORDS = ['default', 'prefill', 'example'];

interface Change {
  path: JsonPath;
  /** The side that has something at the path, if the other has nothing. */
  onlyIn?: 'local' | 'published';
  /** Left out where they may hold a secret. */
  values?: { local: unknown; published: unknown };
}

function changeOf({ path, local, published }: Edit, isSecret: boolean): Change {
  // An object may hold a secret under any key.
  const isInObject = path.length > 3 && path.slice(2).some((key) => VALUE_KEYWORDS.includes(String(key)));
  const isHidden = isSecret || isInObject || [local, published].flat().some(isObject);
  const onlyIn = local === undefined ? 'published' : published === undefined ? 'local' : undefined;
  return { path, onlyIn, values: isHidden ? undefined : { local, published } };
}

function inWords({ path, onlyIn, values }: Change, field: string | undefined, build: string): string {
  const where = onlyIn === 'published' ? `in ${build}, and not locally` : `locally, and not in ${build}`;
  if (path.length === 0) return `there is an input schema ${where}`;
  if (path[0] === 'required') return `it is required ${where}`;
  const keyword = path.slice(field === undefined ? 0 : 2).join('.');
  if (keyword === '') return `it exists ${where}`;
  if (!values) return `${keyword} differs from ${build}`;
  const [here, there] = contrast(values.local, values.published);
  return `${keyword} is ${here} locally, and ${there} in ${build}`;
}

export const publishedDiffers = defineRule<{
  field?: string;
  buildNumber?: string;
  changes: Change[];
  arguments?: JsonObject;
}>({
  severity: 'error',
  summary: 'The input schema in the published build is not the local one.',
  *find({ target, fields }) {
    if (target.kind !== 'actor' || !target.comparison) return;
    const { local, buildNumber, edits, breaks } = target.comparison;
    const { source } = local;
    const locate = source && locator(source.document);

    for (const [field, differences] of Map.groupBy(edits, (edit) => edit.field)) {
      const isSecret =
        fields.some(({ name, secret }) => secret && name === field) ||
        valueAt(local.actor.schema, ['properties', field ?? '', 'isSecret']) === true;
      const [{ path }] = differences as [Edit];
      const proof = breaks.find(
        (found) => found.field === field && found.data.kind !== 'default' && !found.data.kind.startsWith('output'),
      );
      const changes = differences.map((difference) => changeOf(difference, isSecret));
      yield {
        field,
        location: source && locate?.([...source.at, ...path]),
        data: { field, buildNumber, changes, arguments: proof?.data.arguments },
      };
    }
  },
  word({ field, buildNumber, changes, arguments: broken }) {
    const build = buildNumber === undefined ? 'the default build' : `build ${buildNumber}`;
    const said = changes.map((change) => inWords(change, field, build));
    const proof = broken ? ` A release would break the call ${quote(broken, 100)}.` : '';
    return {
      message: `${field === undefined ? 'The schema' : `"${field}"`} differs: ${said.join('; ')}.${proof}`,
      advice:
        'If the local schema is right, release it with `firstcall ship`. If not, `apify pull` fetches the source.',
    };
  },
});
