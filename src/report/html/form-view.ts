import { keptDescription } from '../../apify/listed-field.js';
import type { Field } from '../../core/report.js';
import type { Schema } from '../../json/schema.js';
import { isBlank, isObject } from '../../json/values.js';
import { REDACTED } from '../../secrets/redact.js';
import { quote } from '../../text/words.js';
import type { FieldView } from '../agent-view.js';
import { type Content, type Markup, markup } from '../markup.js';
import { textOf } from './parts.js';

/** Keywords that are drawn as the form, or only lay it out. */
const DRAWN = /^(title|description|type|editor|prefill|example|(section|group)(Caption|Description))$/;

/** The author's words, with the end that the server cuts off marked. */
function description({ declared, required }: Field, isActor: boolean): Content {
  const whole = textOf(declared.description);
  const kept = keptDescription({ description: whole }, required);
  if (!isActor || !kept.isCut) return whole;
  const marker = keptDescription({}, required).text;
  const cut = kept.text.replace(/…$/, '').length - marker.length;
  return markup`${whole.slice(0, cut)}<mark>${whole.slice(cut)}</mark>`;
}

function control({ declared, secret }: Field): Markup {
  const filled = declared.prefill ?? declared.default;
  const choice = Array.isArray(declared.enum) ? declared.enum.indexOf(filled) : -1;
  const value = (Array.isArray(declared.enumTitles) && declared.enumTitles[choice]) || filled;
  if (declared.type === 'boolean')
    return markup`<p class="switch ${value === true && 'on'}">${value === true ? 'on' : 'off'}</p>`;
  const text = secret && !isBlank(value) ? REDACTED : typeof value === 'string' ? textOf(value) : quote(value, 300);
  return markup`<p class="control${Array.isArray(declared.enum) && ' select'}">${value !== undefined && text}</p>`;
}

/** A host may move a keyword into a branch, to allow null beside it. */
const holds = (schema: Schema, keyword: string): boolean =>
  [schema, schema.anyOf].flat().some((part) => isObject(part) && Object.hasOwn(part, keyword));

/** A field as a person meets it in the form or, for a tool that is no Actor, as its server declares it. */
export function formCell(field: Field, views: [view: string, seen: FieldView | undefined][], isActor: boolean): Markup {
  const { name, declared, required, secret } = field;
  // The first view's marks are there without a script. The page moves them when a host is chosen.
  function tag(text: string, isKept: (seen: FieldView) => boolean): Markup {
    const lostIn = views.flatMap(([view, seen]) => (seen && isKept(seen) ? [] : view));
    const isMarked = lostIn[0] === views[0]?.[0];
    return markup`<span${isMarked && markup` class="marked"`}${!isMarked && lostIn.length > 0 && markup` data-lost-in="${lostIn.join(' ')}"`}>${text}</span>`;
  }
  const tags = Object.entries(declared)
    .filter(([keyword, value]) => !DRAWN.test(keyword) && value !== undefined)
    .map(([keyword, value]) =>
      tag(
        `${keyword}: ${secret && keyword === 'default' && !isBlank(value) ? REDACTED : quote(value)}`,
        ({ shown }) => value === false || (isObject(shown) && holds(shown, keyword)),
      ),
    );
  return markup`<div class="form"><h4>${textOf(declared.title) || name}</h4>
    ${isActor && control(field)}<p>${description(field, isActor)}</p>
    <p class="tags">${required && tag('required', ({ isShownRequired }) => isShownRequired)}${tags}</p></div>`;
}
