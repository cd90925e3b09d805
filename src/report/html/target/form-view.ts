import type { Field } from '../../../core/report.js';
import type { Schema } from '../../../json/schema.js';
import { isObject } from '../../../json/values.js';
import { quote } from '../../../text/words.js';
import type { FieldView } from '../../field-views.js';
import { type Content, type Markup, markup } from '../../markup.js';
import { textOf } from '../parts.js';

/** Keywords that are drawn as the form, or only lay it out. */
const DRAWN = /^(title|description|type|editor|prefill|example|(section|group)(Caption|Description))$/;
const LINE_BREAK = /<\/?br\s*\/?>|<\/(p|li|ul|ol|div|h[1-6])>/gi;
const FORMATTING = /<\/?(a|b|i|u|p|em|strong|code|pre|span|div|ul|ol|li|small|h[1-6])(\s[^<>]*)?>/gi;

/** Apify's form renders the HTML in a description. Here its words and line breaks are kept, as text. */
const asFormShowsIt = (html: string) => html.replace(LINE_BREAK, '\n').replace(FORMATTING, '');

/** The author's words, with the end that the server cuts off marked. */
function description({ declared }: Field, isActor: boolean, cut: number | null): Content {
  const whole = textOf(declared.description);
  if (!isActor) return whole;
  if (cut === null) return asFormShowsIt(whole);
  // A cut inside a tag is moved to its start.
  const kept = whole.slice(0, cut).replace(/<[a-z/][^<>]*$/i, '');
  return markup`${asFormShowsIt(kept)}<mark>${asFormShowsIt(whole.slice(kept.length))}</mark>`;
}

function control({ declared }: Field): Markup {
  const filled = declared.prefill ?? declared.default;
  const choice = Array.isArray(declared.enum) ? declared.enum.indexOf(filled) : -1;
  const value = (Array.isArray(declared.enumTitles) && declared.enumTitles[choice]) || filled;
  if (declared.type === 'boolean')
    return markup`<p class="switch ${value === true && 'on'}">${value === true ? 'on' : 'off'}</p>`;
  const text = typeof value === 'string' ? textOf(value) : quote(value, 300);
  return markup`<p class="control${Array.isArray(declared.enum) && ' select'}">${value !== undefined && text}</p>`;
}

/** A host may move a keyword into a branch, to allow null beside it. */
const holds = (schema: Schema | undefined, keyword: string): boolean =>
  [schema, schema?.anyOf].flat().some((part) => isObject(part) && Object.hasOwn(part, keyword));

type Views = [view: string, seen: FieldView | undefined][];

/** The first view's marks are there without a script. The page moves them when a host is chosen. */
function markedWhereLost(content: Content, views: Views, isKept: (seen: FieldView) => boolean): Markup {
  const lostIn = views.flatMap(([view, seen]) => (seen && isKept(seen) ? [] : view));
  if (lostIn.length === 0) return markup`<span>${content}</span>`;
  const isMarked = lostIn[0] === views[0]?.[0];
  return markup`<span${isMarked && markup` class="marked"`} data-lost-in="${lostIn.join(' ')}">${content}</span>`;
}

/** A field as a person meets it in the form or, for a tool that is no Actor, as its server declares it. */
export function formCell(field: Field, views: Views, isActor: boolean, cut: number | null): Markup {
  const { name, declared, required } = field;
  const tags = Object.entries(declared)
    .filter(([keyword, value]) => !DRAWN.test(keyword) && value !== undefined)
    .map(([keyword, value]) =>
      markedWhereLost(`${keyword}: ${quote(value)}`, views, ({ shown }) => value === false || holds(shown, keyword)),
    );
  const words =
    Boolean(declared.description) &&
    markedWhereLost(description(field, isActor, cut), views, ({ shown }) => holds(shown, 'description'));
  return markup`<div class="form"><h4>${textOf(declared.title) || name}</h4>
    ${isActor && control(field)}<p>${words}</p>
    <p class="tags">${required && markedWhereLost('required', views, ({ isShownRequired }) => isShownRequired)}${tags}</p></div>`;
}
