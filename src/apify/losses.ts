import type { Schema, Tool } from '../json/schema.js';
import { own } from '../json/values.js';
import { quote } from '../text/words.js';
import { keptDescription } from './listed-field.js';
import { encodeDots, WAIT_SECS } from './names.js';

const STRIPPED = [
  'minimum',
  'maximum',
  'minLength',
  'maxLength',
  'minItems',
  'maxItems',
  'minProperties',
  'maxProperties',
  'uniqueItems',
  'pattern',
  'nullable',
  'isSecret',
  'unit',
  'enumSuggestedValues',
  'enumTitles',
];

/** An author's field as the tool lists it, if it does. */
export const listedSchemaOf = (tool: Tool, name: string): Schema | undefined =>
  name === WAIT_SECS ? undefined : own(tool.inputSchema.properties, encodeDots(name));

/** What the server's listing drops from a field of the form, or changes in it. */
export function listingLosses(
  field: { name: string; declared: Schema; required: boolean; listedRequired: boolean },
  tool: Tool,
): string[] {
  const { name, declared } = field;
  const listed = listedSchemaOf(tool, name);
  if (!listed)
    return [name === WAIT_SECS ? "the whole field: the server's own waitSecs replaces it" : 'the whole field'];
  const choices = declared.enum ?? declared.items?.enum;
  const listedChoices = listed.enum ?? listed.items?.enum;
  const losses = [
    field.required && !field.listedRequired && 'required: listed as optional, still enforced',
    name.includes('.') && `its name: listed as ${encodeDots(name)}`,
    keptDescription(declared, field.required).isCut && 'the end of the description',
    choices && !listedChoices && `enum of ${choices.length} values`,
    listedChoices && choices?.includes('') && 'the choice ""',
    ...STRIPPED.map(
      (keyword) =>
        declared[keyword] !== undefined && declared[keyword] !== false && `${keyword}: ${quote(declared[keyword])}`,
    ),
  ];
  return losses.filter((loss) => typeof loss === 'string');
}
