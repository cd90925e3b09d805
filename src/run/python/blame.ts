import type { Doubt } from '../../doubts/index.js';
import type { EndEvent, HookEvent, PythonError, StandInEvent } from '../preload/protocol.js';

/** These log or set things up, so handing them a value changes nothing. */
const QUIET_PACKAGE = /^(dotenv|loguru|structlog|rich|colorama|sentry_sdk|urllib3|nest_asyncio|uvloop)(\.|$)/;
/** A pydantic model that is declared with these words alone converts no value, so its stand-in is as good. */
const PLAIN_MODEL_WORDS = new Set(
  `class typing str int float bool list dict List Dict Any Optional Union None NoneType default default_factory alias
  title description examples ge le min_length max_length extra populate_by_name frozen use_attribute_docstrings`.split(
    /\s+/,
  ),
);
/** Format strings, and the statements and type parameters that came lately. */
const NEW_SYNTAX = /\b[rR]?[fFtT][rR]?["']|^\s*(type|match|except)\b|(def|class) \w+\[/;
const OF_A_JSON_VALUE = /'(str|int|float|bool|list|dict|coroutine)'|indices|concatenate/;
const SDK = 'apify';

interface Setting {
  baseImage?: string;
  /** Whether the network or a recording answers, so that the whole run was asked for. */
  hasRealAnswers: boolean;
}

/** What stand-ins have had to do with a run so far. Each is named by its member, such as `pandas.read_csv`. */
interface Trail {
  hasInput?: boolean;
  hasRequest?: boolean;
  hasUnanswered?: boolean;
  /** The last one that was used. */
  used?: string;
  /** One that was handed values after the input was read, and whose package may have changed or refused them. */
  given?: string;
  /** One whose made-up result on the input decided which way the code went. */
  branched?: string;
  /** Something else that the image has and this machine may lack. */
  gap?: string;
}

type Cause = { member?: string; gap?: string };

const isPlainModel = (declaration: string) =>
  (declaration.replace(/Literal\[.*?\]/g, '').match(/\w+/g) ?? []).every((word) => PLAIN_MODEL_WORDS.has(word));

function follow(trail: Trail, event: StandInEvent): void {
  const { use, member } = event;
  if ((use === 'named' || use === 'given') && QUIET_PACKAGE.test(member)) return;
  trail.used = member;
  if (!trail.hasInput) {
    if (use === 'choice' && event.isByAuthor) trail.gap = member;
  } else if (use === 'refusal') {
    trail.branched ??= trail.given;
  } else if (use === 'model' ? !isPlainModel(event.declaration) : use !== 'named') {
    trail.given = member;
    if (use === 'choice' && event.isOfInput) trail.branched = member;
  }
}

/** The image's version of Python, if it is newer than this machine's. */
function newerPython(baseImage = '', [major = 0, minor = 0]: number[]): string | undefined {
  const [imageMajor = 0, imageMinor = 0] = /python[\w-]*:(\d+)\.(\d+)/.exec(baseImage)?.slice(1).map(Number) ?? [];
  return (imageMajor - major || imageMinor - minor) > 0 ? `Python ${imageMajor}.${imageMinor}` : undefined;
}

/** What may be behind an error, other than the author's code. */
function causeOf(error: PythonError | null, trail: Trail, newer?: string): Cause | undefined {
  if (!error || error.isFaithful) return undefined;
  const earlier = causeOf(error.context, trail, newer);
  const is = (...names: string[]) => names.some((name) => error.classes.includes(name));
  if (earlier?.member || error.isDeliberate || is('SystemExit')) return earlier;

  const { message, isPackageImport } = error;
  const { hasInput, hasRequest, used } = trail;
  const standIn = { member: used ?? SDK };
  const isInStandIn = error.isInHook && !is('KeyError', 'JSONDecodeError', 'SyntaxError', 'ImportError');
  if (message.includes('StandIn') || (isInStandIn && hasInput)) return standIn;

  const isMisuse = is('AttributeError', 'TypeError') && !message.includes('NoneType');
  // The input holds only JSON's types, so a misuse of any other type is odd.
  const isOdd = isMisuse && !OF_A_JSON_VALUE.test(message);
  // What fails on import is often an annotation, which Python has come to evaluate less and less.
  const mayNeedNewer = is('SyntaxError')
    ? !error.sourceLine || NEW_SYNTAX.test(error.sourceLine)
    : isOdd || isPackageImport || !hasInput || /for \|:|isoformat/.test(message);
  if (newer && mayNeedNewer) return { gap: newer };
  if (isPackageImport || message.startsWith("module '")) return { gap: "the image's packages" };
  if (is('FileNotFoundError', 'PermissionError')) return { gap: "the image's files" };
  const mayBeOfStandIn = used && !is('SyntaxError') && (isOdd || !hasInput || (isMisuse && hasRequest));
  return isInStandIn || mayBeOfStandIn ? standIn : earlier;
}

function stoodIn(member: string): Doubt {
  const [name = member] = member.split('.');
  return { code: 'package-stood-in', data: name === member ? { name } : { name, member } };
}

function doubtAtEnd({ error, isFailure, python }: EndEvent, trail: Trail, baseImage?: string): Doubt | undefined {
  const cause = causeOf(error, trail, newerPython(baseImage, python));
  // A run that ends well without reading its input may have left its work to a stand-in, such as a server's.
  const idle = isFailure || trail.hasInput ? undefined : trail.used;
  const member = trail.branched ?? trail.given ?? cause?.member ?? idle;
  if (member) return stoodIn(member);
  const what = isFailure || error ? (cause?.gap ?? trail.gap) : undefined;
  return what ? { code: 'unlike-the-image', data: { what } } : undefined;
}

/**
 * Decides whether a stand-in, or a gap between this machine and the image, may have caused a Python run's ending.
 * Before the first request that is a doubt. After it, the events are cut off, as for a run that was stopped there.
 */
export function blameStandIns(events: HookEvent[], setting: Setting): { events: HookEvent[]; doubt?: Doubt } {
  const trail: Trail = {};
  let doubt: Doubt | undefined;
  const stopAt = (index: number) => ({
    events: [...events.slice(0, index), { kind: 'stop' } as const],
    doubt: doubt ?? (setting.hasRealAnswers ? stoodIn(trail.given ?? trail.used ?? SDK) : undefined),
  });

  for (const [index, event] of events.entries()) {
    switch (event.kind) {
      case 'input':
        trail.hasInput = true;
        break;
      case 'gap':
        trail.gap = event.what;
        break;
      case 'stand-in':
        follow(trail, event);
        if (event.use === 'dead-end') doubt ??= stoodIn(event.member);
        break;
      case 'first-request':
        trail.hasRequest = true;
        if (trail.branched) doubt = stoodIn(trail.branched);
        break;
      case 'request':
        trail.hasUnanswered ||= event.isUnanswered;
        break;
      case 'row':
        // The row would hold what a stand-in made up.
        if (trail.hasUnanswered || (trail.hasRequest && trail.given)) return stopAt(index);
        break;
      case 'stop':
        // The Node hook stops runs too, and has no stand-ins.
        if (trail.hasRequest) return stopAt(index);
        break;
      case 'end': {
        const atEnd = doubtAtEnd(event, trail, setting.baseImage);
        if (trail.hasUnanswered || (atEnd && trail.hasRequest)) return stopAt(index);
        const thrown: HookEvent[] = event.error && event.isThrown ? [{ ...event.error, kind: 'throw' }] : [];
        return { events: [...events, ...thrown], doubt: doubt ?? atEnd };
      }
    }
  }
  return { events, doubt };
}
