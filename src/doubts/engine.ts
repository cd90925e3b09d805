import { clip, listOf, plural } from '../text/words.js';

const GIVE_SAMPLES = 'give a real one under "samples" in the config';

const named = (fields: string[]) => listOf(fields.map((name) => `"${name}"`));
const said = (words: string | undefined) =>
  clip(words?.trim().replace(/\s+/g, ' ').replace(/\.$/, '') || 'it gave no reason', 300);

export const engineDoubts = {
  stated: ({ reason }: { reason: string }) => reason,
  'internal-error': ({ cause }: { cause: string }) => `the check itself failed: ${cause}`,
  'too-many-fields': ({ count, limit }: { count: number; limit: number }) =>
    `it has ${count} fields, and the limit is ${limit}`,
  'needs-input': ({ fields }: { fields: string[] }) => `needs input: there is no prefill for ${named(fields)}`,
  'no-sample': ({ fields }: { fields: string[] }) =>
    `no valid value could be made for ${named(fields)}; give one under "samples" in the config`,
  'no-accepted-call': ({ refusal }: { refusal: string }) => `no accepted call could be made: ${refusal}`,
  'no-tool': () => 'it gives no tool to check',
  'not-an-actor': () => 'it is no Actor; `firstcall live` calls the tools of a server',
  'code-skipped': () => 'only schemas were asked for',
  'nothing-sent': () => 'no call was made',
  'plan-shortened': ({ leftOut }: { leftOut: number }) =>
    `the limit on calls left out ${plural(leftOut, 'call')}, the minimal one among them`,
  'no-ending': ({ call, words }: { call: string; words?: string }) =>
    `the call "${call}" had no ending: ${words === undefined ? 'it did not end in time' : said(words)}`,
  unauthorized: ({ status, words }: { status: number; words?: string }) =>
    `it answered ${status}, so it needs credentials that it was not given: ${said(words)}`,
  'made-up-value': ({ words }: { words?: string }) =>
    `it did not take a made-up value (${clip(said(words), 120)}); ${GIVE_SAMPLES}`,
  'unclear-failure': ({ words }: { words?: string }) => `it failed, and perhaps not for its arguments: ${said(words)}`,
  'unclear-row': () =>
    'it gave one row unlike the usual ones; if that row explains, name its field as "noticeField" in the config',
};
