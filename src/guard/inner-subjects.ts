import type { Field } from '../core/report.js';
import { describeFields } from '../engine/fields.js';
import type { Schema } from '../json/schema.js';
import { isBlank } from '../json/values.js';

/** The subjects among an object's own keys. */
export const innerSubjects = (object: Schema): Field[] =>
  describeFields(object, {}, {}).filter(({ kind }) => kind === 'subject');

/** The keys that the platform fills with a stock subject when a call leaves them out, at any depth of objects. */
export function defaultedInnerSubjects(object: Schema): string[] {
  const isDefaulted = ({ kind, declared }: Field) =>
    (kind === 'subject' && !isBlank(declared.default)) || defaultedInnerSubjects(declared).length > 0;
  return describeFields(object, {}, {}).flatMap((field) => (isDefaulted(field) ? field.name : []));
}

export const holdsSubject = ({ kind, declared }: Field): boolean =>
  kind === 'subject' || defaultedInnerSubjects(declared).length > 0;
