import { isCrash, isOutage, namesField } from '../rules/observed/words.js';

const MISSING =
  /\b(required|requires|missing|mandatory|needs?|provide|specify|supply|at least one|one of|either|(not|no \S+( \S+)?( was| were)?) (provided|specified|supplied|given|set)|must be (provided|specified|supplied|given|set)|(is|are|be) (empty|blank)|non-?empty)\b/i;
const WRONG =
  /\b(invalid|not (a )?valid|malformed|unsupported|unrecogni[sz]ed|unknown|unexpected|expected|validation|out of range|not allowed|(must|should)( not)? (be|have|match|contain)|cannot be)\b/i;
const ARGUMENT = /\b(arguments?|args?|param(eter)?s?|inputs?|fields?|propert(y|ies)|validation)\b/i;
/** Such as "Missing API key" or "Cannot find module": the set-up is at fault. */
const SET_UP =
  /\b(api.?key|token|credentials?|authenticat\w+|authori[sz]\w+|log.?in|permissions?|scopes?|subscription|payment|configur\w+|modules?|install\w*)\b/i;

/**
 * Whether an error's text blames a missing or a wrong argument, judged by its words alone.
 * A crash, an outage and a fault of the set-up blame neither.
 */
export function blameIn(text: string, fieldNames: readonly string[] = []): 'missing' | 'wrong' | undefined {
  if (isCrash(text) || isOutage(text)) return undefined;
  const isAboutArgument = ARGUMENT.test(text) || fieldNames.some((name) => namesField(text, name));
  if (SET_UP.test(text) && !isAboutArgument) return undefined;
  if (MISSING.test(text)) return 'missing';
  return isAboutArgument && WRONG.test(text) ? 'wrong' : undefined;
}
