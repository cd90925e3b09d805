import { hasFixedSubSchema } from '../../apify/listed-field.js';
import { listedSchemaOf } from '../../apify/losses.js';
import { keywordOf, type Repairer } from '../repair.js';

const typeOf = (item: unknown) => (Array.isArray(item) ? 'array' : item === null ? 'null' : typeof item);

/** Where the server's guess at a list's item type is missing, or at odds with the author's own examples. */
export const itemType: Repairer = ({ examination: { tool }, field, reported }) => {
  const { name, declared } = field;
  if (!tool || declared.type !== 'array' || declared.items?.type || hasFixedSubSchema(declared)) return undefined;
  const items = [declared.prefill, declared.default, declared.example].filter(Array.isArray).flat();
  const [type, another] = new Set(items.map(typeOf));
  const guessed = listedSchemaOf(tool, name)?.items?.type;
  if (!type || another || type === 'null' || type === guessed) return undefined;
  // A list with no guessed type takes any item, so only a finding is reason enough to narrow it.
  if (guessed === undefined && reported.size === 0) return undefined;
  return {
    field: name,
    mends: ['own-value-rejected', 'valid-input-rejected'],
    intends: 'items',
    summary: `declares that its items are of type ${type}, as its examples are.`,
    edits: [
      declared.items
        ? { path: keywordOf(field, 'items', 'type'), set: type }
        : { path: keywordOf(field, 'items'), set: { type } },
    ],
  };
};
