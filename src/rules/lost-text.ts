import { keptDescription } from '../apify/listed-field.js';
import type { Rule } from '../core/rule.js';
import type { Schema } from '../json/schema.js';
import { quote } from '../text/words.js';

/** A choice that is a bare number or code, and whose meaning is only in its title. */
function crypticChoice({ enum: choices, enumTitles: titles }: Schema, description: string): string | undefined {
  if (!choices || !Array.isArray(titles)) return undefined;
  const at = choices.findIndex((choice, index) => {
    const title = String(titles[index] ?? choice);
    return /^(\d+|.)$/.test(String(choice)) && !title.includes(String(choice)) && !description.includes(title);
  });
  return at < 0 ? undefined : `${quote(choices[at])} means ${quote(titles[at])}`;
}

export const lostText: Rule = {
  severity: 'note',
  summary: 'A description is cut, or the titles that explain an enum are dropped.',
  *find({ model, fields }) {
    for (const { name, declared, required } of model ? fields : []) {
      const { text, isCut } = keptDescription(declared, required);
      if (isCut) {
        const message = `The description of "${name}" is cut after ${quote(`…${text.slice(-30)}`)}.`;
        yield {
          field: name,
          message,
          advice: 'Put what an agent must know in the first 500 characters.',
          at: ['properties', name, 'description'],
        };
      }
      const cryptic = crypticChoice(declared, text);
      if (cryptic) {
        const message = `The enum titles of "${name}" are not listed, so an agent cannot know that ${cryptic}.`;
        yield {
          field: name,
          message,
          advice: 'Explain the choices in the description.',
          at: ['properties', name, 'enumTitles'],
        };
      }
    }
  },
};
