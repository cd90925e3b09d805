import { isCrash, isOutage, namesCredential, namesField } from './words.js';

const MISSING =
  /\b(requi[rs]\w*|ob[lr]igat\w*|missing|mandatory|needs?|provide|specify|supply|at least one|(?<!be )one of|either|(not|no \S+( \S+)?( was| were)?) (provided|specified|supplied|given|set)|must be (provided|specified|supplied|given|set)|(is|are|be) (empty|blank)|non-?empty|received undefined)\b/i;
const WRONG =
  /\b(invalid|not (a )?valid|malformed|unsupported|unrecogni[sz]ed|unknown|unexpected|expected|validation|out of range|not allowed|must|(?<!you |this )should|has to|can only|cannot be)\b/i;
const ARGUMENT = /\b(arguments?|args?|param(eter)?s?|inputs?|fields?|validation)\b/i;
/** Such as "Missing API key" or "Cannot find module": the set-up is at fault. */
const SET_UP =
  /\b(api.?key|token|credentials?|authenticat\w+|authori[sz]\w+|log.?in|permissions?|scopes?|subscription|payment|configur\w+|modules?|install\w*)\b/i;

/** Where no field is named, "requires" or "missing" alone may as well be about Docker or a file. */
const ASKS_FOR_VALUE = /\b(provided?|specif(y|ied)|suppl(y|ied)|one of|either)\b/i;
const IDENTIFIER = /["'`]\w+["'`]|\b[a-z]+[_A-Z]\w+|(^|: )[a-z]+ (is|are) required|(^|: )[Mm]issing:? [a-z]+\.?$/;

const isAboutArgument = (text: string, fieldNames: readonly string[]) =>
  ARGUMENT.test(text) || fieldNames.some((name) => namesField(text, name));

/** Whether an error's text speaks of an outage or of the set-up, and of no argument. */
export const blamesSurroundings = (text: string, fieldNames: readonly string[]): boolean =>
  (isOutage(text) || SET_UP.test(text) || namesCredential(text)) && !isAboutArgument(text, fieldNames);

/**
 * Whether an error's text blames a missing or a wrong argument, judged by its words alone.
 * A crash, an outage and a fault of the set-up blame neither.
 */
export function blameIn(text: string, fieldNames: readonly string[] = []): 'missing' | 'wrong' | undefined {
  if (isCrash(text) || isOutage(text) || blamesSurroundings(text, fieldNames)) return undefined;
  const namesArgument = isAboutArgument(text, fieldNames);
  if (MISSING.test(text) && (namesArgument || ASKS_FOR_VALUE.test(text) || IDENTIFIER.test(text))) return 'missing';
  return namesArgument && WRONG.test(text) ? 'wrong' : undefined;
}
