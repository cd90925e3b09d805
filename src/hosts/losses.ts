import { limitInWords } from '../apify/hidden-limits.js';
import { unstatedLimits } from '../apify/stated-limits.js';
import type { Loss } from '../core/report.js';
import type { Schema, Tool } from '../json/schema.js';
import { isBlank, isObject, own, valueAt } from '../json/values.js';
import { holdsSchemas, type Node, nodesOf, pathOf, propertiesOf, requiredOf } from '../json/walk.js';
import { asSchema } from '../synthesis/flatten.js';
import { clip, listOf, quote } from '../text/words.js';
import type { Concern, Listing } from './host.js';
import { placeOf } from './nodes.js';

/** These tell a model nothing, or are only rewritten. */
const UNMISSED = new Set(['$id', '$schema', '$comment', '$defs', 'definitions', 'const', 'nullable', 'editor']);
/** Their values are long, or say what the description says. */
const NAMED_ONLY = new Set(['title', 'description', 'examples', 'prefill', 'required']);

const droppedKeywords = (before: Schema, after: Schema) =>
  Object.keys(before).filter(
    (keyword) => after[keyword] === undefined && !UNMISSED.has(keyword) && !isBlank(before[keyword]),
  );

function fieldLosses(before: Schema, after: Schema): string[] {
  const dropped = droppedKeywords(before, after);
  const isNamedOnly = (keyword: string) => NAMED_ONLY.has(keyword) || holdsSchemas(keyword);
  const inside = nodesOf(before).flatMap((node) => {
    const shown = node.parent && valueAt(after, pathOf(node));
    return isObject(shown) ? droppedKeywords(node.schema, shown) : [];
  });
  return [
    ...dropped.filter((keyword) => !isNamedOnly(keyword)).map((keyword) => `${keyword}: ${quote(before[keyword])}`),
    dropped.filter(isNamedOnly).join(', '),
    inside.length > 0 ? `inside it: ${[...new Set(inside)].join(', ')}` : '',
  ].filter((loss) => loss !== '');
}

/** What a comparison of the listed tool with a host's shows to be gone. */
export function lossesBetween(listed: Tool, shown: Tool): Loss[] {
  const [before, after] = [listed.inputSchema, shown.inputSchema];
  const ofRoot = droppedKeywords(before, after).filter((keyword) => keyword !== 'title' && keyword !== 'required');
  const losses: Loss[] = ofRoot.length > 0 ? [{ what: `the schema's own ${listOf(ofRoot, 10)}` }] : [];
  const stillRequired = new Set(requiredOf(after));
  const noLongerRequired = new Set(requiredOf(before).filter((name) => !stillRequired.has(name)));
  for (const [field, schema] of Object.entries(propertiesOf(before))) {
    const kept = own(propertiesOf(after), field);
    if (kept === undefined) continue;
    if (noLongerRequired.has(field)) losses.push({ field, what: 'that it is required' });
    // A host may have put the field in a union with null.
    const [inUnion] = Array.isArray(kept?.anyOf) && schema?.anyOf === undefined ? kept.anyOf : [];
    for (const what of fieldLosses(asSchema(schema), asSchema(inUnion ?? kept))) losses.push({ field, what });
  }
  return losses;
}

export const placesOf = (nodes: readonly Node[]): string => listOf(nodes.map(placeOf), 4);

/** The bounds, patterns and defaults that a host drops and no description makes up for. */
export function unstatedKeywords({ nodes, isFixed }: Listing, shownRoot: Schema): Concern[] {
  const limits: { node: Node; words: string }[] = [];
  const emptied: Node[] = [];
  const defaults: Node[] = [];
  for (const node of nodes) {
    const path = pathOf(node);
    const shown = valueAt(shownRoot, path);
    if (!node.parent || !isObject(shown) || (path.length > 2 && isFixed(String(path[1])))) continue;
    const { schema } = node;
    if (Object.keys(shown).length === 0 && !isBlank(schema.description)) emptied.push(node);
    const text = [shown, valueAt(shownRoot, path.slice(0, 2))].map((part) => asSchema(part).description).join('\n');
    // As the title, the text is searched whole: only the Apify server cuts descriptions.
    for (const limit of unstatedLimits({ ...schema, title: text, description: '' }, shown, false)) {
      if (shown[limit.keyword] === undefined)
        limits.push({ node, words: `${placeOf(node)} must be ${clip(limitInWords(limit), 70)}` });
    }
    const isTelling = !isBlank(schema.default) && schema.default !== false && shown.default === undefined;
    if (isTelling && !text.includes(JSON.stringify(schema.default).replace(/^"|"$/g, ''))) defaults.push(node);
  }
  const concerns: (Concern | false)[] = [
    emptied.length > 0 && {
      node: emptied[0],
      message: `shows ${placesOf(emptied)} as {}, with no description, for want of a type.`,
      advice: 'Give each field a "type".',
    },
    limits.length > 0 && {
      node: limits[0]?.node,
      message: `drops bounds and patterns, and no description says that ${listOf(
        limits.map(({ words }) => words),
        4,
      )}.`,
      advice: 'State the constraints in the descriptions.',
    },
    defaults.length > 0 && {
      node: defaults[0],
      message: `drops defaults, and no description gives that of ${placesOf(defaults)}.`,
      advice: 'State the defaults in the descriptions.',
      isMinor: true,
    },
  ];
  return concerns.filter((concern) => concern !== false);
}
