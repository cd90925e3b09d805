import { leftOut } from '../../../probes/left-out.js';
import { otherValue } from '../../../probes/other-value.js';
import { findCall, getsFar, type ObservedCall } from '../../core/calls.js';
import type { Field } from '../../core/report.js';
import type { Examination } from '../../core/rule.js';
import { holdsWords, type Part, partsFilledBy, traceOf, wordsIn } from '../../core/traces.js';
import type { Location } from '../../json/document.js';
import { leavesOf, own } from '../../json/values.js';
import { controlOf } from './answers.js';
import { placesOf } from './source-text.js';
import { namesField } from './words.js';

/** The parts of a request, or of a row, that a field's value goes into. */
export function partsOfField(examination: Examination, { name, listedName }: Field): Part[] {
  const call = findCall(examination, otherValue, name);
  const other = [findCall(examination, leftOut, name), controlOf(examination)].find(getsFar);
  return getsFar(call) && other ? partsFilledBy(own(call.arguments, listedName), call.observed, other.observed) : [];
}

/** "nurse jobs" beside "tea jobs" gives "nurse". */
function differingWords(text: string, other: string): string {
  const shared = new Set(other.split(/\s+/));
  const words = text.split(/\s+/);
  const isOwn = (word: string) => !shared.has(word);
  return words.slice(Math.max(0, words.findIndex(isOwn)), words.findLastIndex(isOwn) + 1).join(' ');
}

/** Takes off the words that stood around the value that was sent: "nurse-jobs" beside "tea-jobs", for "tea", gives "nurse". */
function withoutFrame(text: string, other: string, sent: string[]): string {
  const frame = new Set(wordsIn(other).filter((word) => !sent.some((part) => word.includes(part))));
  const words = [...text.matchAll(/[\p{L}\p{N}]+/gu)];
  const inner = words.filter(([word]) => !frame.has(word.toLowerCase()));
  const [first, last] = [inner[0], inner.at(-1)];
  if (!first || !last) return text;
  return text.slice(
    first === words[0] ? 0 : first.index,
    last === words.at(-1) ? undefined : last.index + last[0].length,
  );
}

/** What a call without the field has in the places that the field's value goes into. */
function valuesInPlace(examination: Examination, field: Field, { observed }: ObservedCall): string[] {
  const filled = partsOfField(examination, field);
  const other = findCall(examination, otherValue, field.name);
  const sent = leavesOf(own(other?.arguments, field.listedName));
  const addresses = sent.filter((text) => URL.canParse(text));
  const visited = other?.observed?.requests?.map(({ url }) => url) ?? [];
  if (filled.length > 0 && addresses.some((address) => visited.includes(new URL(address).href)))
    return (observed.requests ?? []).map(({ url }) => url.replace(/\/$/, '')).filter((url) => !visited.includes(url));
  // A value that is there beside the field's own too does not stand in for it.
  const always = new Set((other?.observed ? traceOf(other.observed) : []).map(({ place, text }) => place + text));
  return traceOf(observed)
    .filter(({ place, text }) => !always.has(place + text))
    .flatMap(({ place, text }) =>
      filled
        .filter((part) => part.place === place)
        .map((part) => withoutFrame(differingWords(text, part.text), part.text, sent.flatMap(wordsIn))),
    );
}

export interface Fallback {
  value: string;
  location?: Location;
  /** The source has it beside the field's name, or the form shows it as the field's example. */
  isSure: boolean;
}

/** The value that the code puts in a field's place when a call leaves the field out. */
export function fallbackIn(examination: Examination, field: Field, call: ObservedCall): Fallback | undefined {
  const input = leavesOf(examination.model?.platform.fill(call.predicted?.forwarded ?? {}));
  const fallbacks = valuesInPlace(examination, field, call).flatMap((value): Fallback[] => {
    const isNothing = wordsIn(value).length === 0 || /^(undefined|null|none)$/i.test(value);
    if (isNothing || input.some((text) => holdsWords(text, value) || (text.length > 3 && holdsWords(value, text))))
      return [];
    const prefill = leavesOf(field.declared.prefill).find((text) => holdsWords(value, text));
    // The code may have joined the words for an address.
    const spellings = new Set([prefill ?? value, (prefill ?? value).replace(/(?<=\p{L})[-+_](?=\p{L})/gu, ' ')]);
    const places = [...spellings].flatMap((text) => [...placesOf(examination, text)]);
    const beside = places.find(({ nearby }) => namesField(nearby, field.name) && holdsWords(nearby, prefill ?? value));
    const { location } = beside ?? places[0] ?? {};
    return location || prefill ? [{ value: prefill ?? value, location, isSure: Boolean(beside ?? prefill) }] : [];
  });
  return fallbacks.find(({ isSure }) => isSure) ?? fallbacks[0];
}

/** Whether a request has the runtime's word for a missing value where the field's value would go. */
export const sendsUndefined = (examination: Examination, field: Field, call: ObservedCall): boolean =>
  Boolean(call.observed.requests?.length) &&
  valuesInPlace(examination, field, call).some((value) => /^(undefined|None)$/.test(value));
