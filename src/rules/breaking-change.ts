import type { Break, BreakData, ValuePath } from '../core/breaks.js';
import { defineRule, type Examination, type Words } from '../core/rule.js';
import { type Location, locator } from '../json/document.js';
import type { JsonPath } from '../json/values.js';
import { contrast } from '../text/contrast.js';
import { listOf, quote } from '../text/words.js';
import { saying } from './observed/failures.js';

const KEEP_IT = 'Keep taking the old call, or release this as a new tool or a new major version.';
const KEEP_OUTPUT = 'Keep the old field beside the new one, or release this as a new major version.';

const named = (path: ValuePath) =>
  `"${path.map((key, at) => (typeof key === 'number' ? `[${key || ''}]` : at > 0 ? `.${key}` : key)).join('')}"`;

function inWords(data: BreakData): [message: string, advice: string] {
  const name = named(data.path);
  // The field at fault goes first, so that it is still there when the call is clipped.
  const atFault = Object.entries(data.arguments).filter(([key]) => key === data.path[0]);
  const call = quote({ ...Object.fromEntries(atFault), ...data.arguments }, 100);
  const before = `${call} ${data.wasRun ? 'worked' : 'was valid'} before`;
  switch (data.kind) {
    case 'tool-gone': {
      const what = data.renamedTo === undefined ? 'is gone' : `is now named "${data.renamedTo}"`;
      return [`The tool ${what}. ${before}, and now finds no tool.`, 'Keep the old name until its callers have moved.'];
    }
    case 'not-read-only':
      return [
        `The tool is no longer marked read-only, so ${call} may now change something, or wait for a user's approval.`,
        'Keep the tool read-only, and put what writes in a tool of its own.',
      ];
    case 'field-gone': {
      const heir = data.renamedTo === undefined ? '' : `, and "${data.renamedTo}" seems to take its place`;
      const now = data.isRefused ? 'is now refused' : 'now sends a value that nothing asks for';
      return [`${name} is gone${heir}. ${before}, and ${now}.`, KEEP_IT];
    }
    case 'required':
      return [
        `${name} is now required. ${before}, and is now refused.`,
        'Leave the field optional, and do without it what the old version did.',
      ];
    case 'narrowed': {
      const values = listOf(data.values.map((value) => quote(value, 40)));
      const what = data.path.length > 0 ? `${name} no longer takes ${values}. ` : '';
      return [`${what}${before}, and is now refused${saying(data.refusal)}.`, KEEP_IT];
    }
    case 'closed':
      return [
        `${data.path.length > 0 ? name : 'The tool'} now refuses keys that it does not declare. ${before}.`,
        'Leave "additionalProperties" out, unless no caller sends more than the listing shows.',
      ];
    case 'default': {
      const [was, is] = contrast(data.before, data.after, 'no value');
      return [
        `The ${data.isInCode ? "code's fallback for" : 'default of'} ${name} has changed: ${call} got ${was}, and now gets ${is}.`,
        'Keep the old default, or tell the callers who rely on it.',
      ];
    }
    case 'output-gone':
      return [
        `The result of ${call} no longer declares ${data.path.length > 0 ? name : 'any of its fields'}.`,
        KEEP_OUTPUT,
      ];
    case 'output-retyped': {
      const [was, is] = [data.before, data.after].map((types) => (types.length > 5 ? 'anything' : types.join(' or ')));
      return [
        `In the result of ${call}, ${data.path.length > 0 ? name : 'the root'} was ${was}, and is now ${is}.`,
        KEEP_OUTPUT,
      ];
    }
    case 'code-fails':
      return [`${before}, and now fails in the code${saying(data.words ?? '')}.`, KEEP_IT];
    case 'code-gives-up':
      return [`${before}, and now ends with no request and no row${saying(data.words ?? '')}.`, KEEP_IT];
    case 'code-ignores':
      return [`The code no longer reads ${name}. ${before}, and that value is now lost.`, KEEP_IT];
  }
}

const schemaPath = (path: ValuePath): JsonPath =>
  path.flatMap((key) => (typeof key === 'number' ? ['items'] : ['properties', key]));

/** A fault in the code is placed in the code, and a change to a listing's other parts is placed there. */
function locationOf({ target: { source, kind } }: Examination, { data, call }: Break): Location | undefined {
  if (data.kind.startsWith('code')) return call.observed?.location;
  const isOutput = data.kind.startsWith('output');
  if (!source || kind !== 'tool' || !(isOutput || data.kind === 'not-read-only')) return undefined;
  const inTool = isOutput ? ['outputSchema', ...schemaPath(data.path)] : ['annotations', 'readOnlyHint'];
  return locator(source.document)([...source.at.slice(0, -1), ...inTool]);
}

export const breakingChange = defineRule<BreakData>({
  severity: 'error',
  summary: 'A call that worked in the old version is refused, fails, or means something else.',
  *find(examination) {
    for (const found of examination.breaks ?? []) {
      const { data, field, call, isMadeUp } = found;
      const isWarning = isMadeUp || data.wasUnbuildable || data.kind === 'default' || data.kind === 'closed';
      const at = field === undefined ? undefined : schemaPath(data.path);
      yield {
        severity: isWarning ? 'warning' : 'error',
        field,
        at,
        location: locationOf(examination, found),
        call,
        data,
      };
    }
  },
  word(data): Words {
    const [message, advice] = inWords(data);
    const caveat = data.wasUnbuildable ? ' Apify would not build the old version, so this may affect nobody.' : '';
    return { message: message + caveat, advice };
  },
});
