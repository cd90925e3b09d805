import { configured } from '../../../probes/configured.js';
import type { Call, Field } from '../../core/report.js';
import type { Examination } from '../../core/rule.js';
import { seemsToRead } from '../../core/tool-effects.js';
import { own } from '../../json/values.js';
import { spaced } from '../../text/words.js';

const PLACE = /^((\w*(path|dir)|file|folder)(name)?s?|director(y|ies)|cwd|root|source|destination|target)$/;
export const FOLDER = /\b(dir|director(y|ies)|folders?|repo(sitory)?|cwd|root|workspace)\b/i;

/** By the noun that heads its name: `source_dir` and `path_to_key` are places, and `source_timezone` is none. */
export function isPlace({ name }: Field): boolean {
  const phrases = spaced(name).split(/ (?:to|of|for|in) /);
  return phrases.some((phrase) =>
    PLACE.test(
      phrase
        .replace(/ (names?|list|\d+)$/, '')
        .split(' ')
        .at(-1) ?? '',
    ),
  );
}

/** The wider test, for where a miss could cost the user a file. */
export function mayBePlace({ name, declared }: Field): boolean {
  const [purpose = ''] = String(declared.description ?? '').split(/[.\n]/, 1);
  const words = spaced(name);
  return (
    words.split(' ').some((word) => PLACE.test(word)) || FOLDER.test(`${words} ${purpose}`) || /\bpath/i.test(purpose)
  );
}

const isBlankText = (value: unknown) => [value].flat().every((text) => typeof text === 'string' && text.trim() === '');

/** A blank path means the working folder, so a tool that writes would act on the user's own files. */
export function aimsAtWorkingFolder({ tool, fields, settings }: Examination, call: Call): boolean {
  if (!tool || seemsToRead(tool) || call.probe === configured.name) return false;
  return fields.some(
    (field) =>
      isBlankText(own(call.arguments, field.listedName)) &&
      !isBlankText(own(settings.samples, field.name)) &&
      mayBePlace(field),
  );
}
