import { keptDescription } from '../apify/listed-field.js';
import { defineRule } from '../core/rule.js';
import type { Schema } from '../json/schema.js';
import { quote } from '../text/words.js';

type Data =
  | { code: 'cut-description'; field: string; kept: string }
  | { code: 'dropped-titles'; field: string; choice: unknown; title: unknown };

/** A choice that is a bare number or code, and whose meaning is only in its title. */
function crypticChoice({ enum: choices, enumTitles: titles }: Schema, description: string) {
  if (!choices || !Array.isArray(titles)) return undefined;
  const at = choices.findIndex((choice, index) => {
    const title = String(titles[index] ?? choice);
    return /^(\d+|.)$/.test(String(choice)) && !title.includes(String(choice)) && !description.includes(title);
  });
  return at < 0 ? undefined : { choice: choices[at], title: titles[at] };
}

export const lostText = defineRule<Data>({
  severity: 'note',
  summary: 'A description is cut, or the titles that explain an enum are dropped.',
  *find({ model, fields }) {
    for (const { name: field, declared, required } of model ? fields : []) {
      const { text, isCut } = keptDescription(declared, required);
      if (isCut)
        yield { field, data: { code: 'cut-description', field, kept: text }, at: ['properties', field, 'description'] };
      const cryptic = crypticChoice(declared, text);
      if (cryptic)
        yield { field, data: { code: 'dropped-titles', field, ...cryptic }, at: ['properties', field, 'enumTitles'] };
    }
  },
  word: (data) =>
    data.code === 'cut-description'
      ? {
          message: `The description of "${data.field}" is cut after ${quote(`…${data.kept.slice(-30)}`)}.`,
          advice: 'Put what an agent must know in the first 500 characters.',
        }
      : {
          message: `The enum titles of "${data.field}" are not listed, so an agent cannot know that ${quote(data.choice)} means ${quote(data.title)}.`,
          advice: 'Explain the choices in the description.',
        },
});
