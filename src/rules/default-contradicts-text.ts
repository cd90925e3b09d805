import { minimal } from '../../probes/minimal.js';
import { findCall, isAccepted } from '../core/calls.js';
import { defineRule } from '../core/rule.js';
import type { Schema } from '../json/schema.js';
import { quote } from '../text/words.js';

const CLAIM =
  /(?<!\b(?:by|the|its|a|platform|api) )\bdefault(?:s to|s:|(?: value)? is|(?: value)?\s*[:=]|(?= -?\d))\s*\**(?:["'`]([^"'`\n]+)["'`]|(-?\d[\d,]*(?:\.\d+)?|[\w-]+))(\s*(?:[a-z%]+))?|\bthe default(?: value)? is \**["'`]?(-?\d[\d,]*(?:\.\d+)?|[\w-]+)/gi;

/** "30 seconds" may well describe a default of 30000. */
const UNIT_FACTORS = [24, 60, 100, 1000, 1024, 3600, 60_000, 86_400, 1e6, 2 ** 20];

/** Whether the text's claim agrees with the default. No answer if the claim is not a value of this field. */
function agrees(match: RegExpMatchArray, { default: actual, enum: choices }: Schema): boolean | undefined {
  const [, quoted, bare, unit, spelled] = match;
  const claimed = (quoted ?? bare ?? spelled ?? '').toLowerCase();
  if (typeof actual === 'boolean') return /^(true|false)$/.test(claimed) ? claimed === String(actual) : undefined;
  if (typeof actual === 'number') {
    const number = Number(claimed.replaceAll(',', ''));
    if (Number.isNaN(number)) return undefined;
    return (
      number === actual ||
      (Boolean(unit) && UNIT_FACTORS.some((factor) => number * factor === actual || actual * factor === number))
    );
  }
  if (typeof actual !== 'string' || actual === '') return undefined;
  const isValue = choices ? choices.some((choice) => String(choice).toLowerCase() === claimed) : quoted !== undefined;
  return isValue ? claimed === actual.toLowerCase() : undefined;
}

type Data = {
  field: string;
  said: string;
  value: unknown;
};

export const defaultContradictsText = defineRule<Data>({
  severity: 'warning',
  summary: 'The description names another default than the schema.',
  *find(examination) {
    for (const { name, declared } of examination.fields) {
      const { description } = declared;
      if (declared.default === undefined || typeof description !== 'string' || !/default/i.test(description)) continue;
      const claims = Array.from(description.matchAll(CLAIM), (match) => ({ match, agrees: agrees(match, declared) }));
      const wrong = claims.find((claim) => claim.agrees === false);
      if (!wrong || claims.some((claim) => claim.agrees)) continue;
      const said = wrong.match[0].slice(0, wrong.match[0].length - (wrong.match[3]?.length ?? 0));
      const call = findCall(examination, minimal);
      yield {
        field: name,
        data: { field: name, said, value: declared.default },
        at: ['properties', name, 'description'],
        call: isAccepted(call) ? call : undefined,
      };
    }
  },
  word: ({ field, said, value }) => ({
    message: `The description of "${field}" says ${quote(said)}, but the default is ${quote(value)}.`,
    advice: 'Correct whichever is wrong. An agent trusts the text and leaves the field out.',
  }),
});
