import { alone } from '../../probes/alone.js';
import { base } from '../../probes/base.js';
import { choice } from '../../probes/choice.js';
import { leftOut } from '../../probes/left-out.js';
import { optional } from '../../probes/optional.js';
import { prefill } from '../../probes/prefill.js';
import { together } from '../../probes/together.js';
import { urlList } from '../../probes/url-list.js';
import { findCall, getsFar, isFrom, isObserved, type ObservedCall, sizeOf } from '../core/calls.js';
import type { Probe } from '../core/probe.js';
import type { Field } from '../core/report.js';
import { defineRule, type Examination, type Fault } from '../core/rule.js';
import { holdsWords } from '../core/traces.js';
import { isBlank, type JsonObject, leavesOf, own } from '../json/values.js';
import { listOf, quote } from '../text/words.js';
import {
  causeKey,
  distinctBy,
  getsSubject,
  isInPython,
  observedCalls,
  subjectsSent,
  withoutEcho,
} from './observed/answers.js';
import {
  disownsChoice,
  listedDescription,
  mentionsField,
  refersTo,
  statesExclusion,
  statesOneIsNeeded,
} from './observed/descriptions.js';
import {
  absentFields,
  errorWords,
  failAdvice,
  failsForInput,
  fullerCalls,
  gaveUp,
  saying,
} from './observed/failures.js';
import { sendsUndefined } from './observed/fallbacks.js';
import { blameIn } from './observed/refusal-words.js';
import { namesField } from './observed/words.js';

/** `needs`: all of `fields`. `one-of`: any of them. `choice`: a choice of the finding's field, which needs `fields`. */
type Kind = 'needs' | 'one-of' | 'choice' | 'conflict' | 'url-list' | 'undefined' | 'other';

export interface ListedCallFailure {
  kind: Kind;
  fields: string[];
  arguments?: JsonObject;
  words: string;
  outcome: string;
  isOnlyInLog?: boolean;
  isPython?: boolean;
  isActor?: boolean;
}

type Cause = { kind: Kind; group: Field[] } & Pick<Fault<never>, 'severity' | 'field'>;

const namedIn = ({ observed }: ObservedCall, fields: Field[]) =>
  fields.filter((field) => mentionsField(withoutEcho(errorWords(observed)), field));

/** The fields that the minimal call lacks, found by adding each alone, or else by leaving each out. */
function lackedByMinimal(examination: Examination, call: ObservedCall): Cause {
  const absent = absentFields(examination, call);
  const named = namedIn(call, absent);
  const group = absent.filter((field) => {
    const tried = findCall(examination, alone, field.name);
    // Where the code could not be followed with the field, the error's own words are all there is to go by.
    if (!isObserved(tried)) return tried?.observed !== undefined && named.includes(field);
    // The call may still fail later on, as for a made-up value. The field got it past this error all the same.
    const getsPast = causeKey(tried.observed) !== causeKey(call.observed);
    const suffices = getsFar(tried) && (field.kind === 'subject' || !field.declared.enum);
    return (getsPast && named.includes(field)) || suffices;
  });
  if (group.length > 1) return { kind: 'one-of', group, severity: statesOneIsNeeded(group) ? 'note' : undefined };
  // A subject with which the code could not be followed may do as well as the one that was seen to.
  const isUnfollowed = ({ name, kind }: Field) =>
    kind === 'subject' && findCall(examination, alone, name)?.observed?.doubt;
  if (group.length === 1 && absent.some((field) => field !== group[0] && isUnfollowed(field)))
    return { kind: 'other', group: [] };
  const needed = absent.filter(({ name }) => {
    const tried = findCall(examination, leftOut, name);
    return isObserved(tried) && gaveUp(tried);
  });
  const sure = group.length > 0 ? group : needed;
  // A required choice with no default is firstcall's pick, and a description may well say what that one needs.
  const picked = examination.fields.flatMap(({ listedName, declared }) =>
    declared.enum && declared.default === undefined ? leavesOf(own(call.arguments, listedName)) : [],
  );
  const isStated = [...sure, ...named].some((field) =>
    picked.some((value) => holdsWords(listedDescription(field), value)),
  );
  const severity = isStated ? 'note' : undefined;
  return sure.length > 0 ? { kind: 'needs', group: sure, severity } : { kind: 'other', group: named, severity };
}

function failingChoice(examination: Examination, call: ObservedCall): Cause | undefined {
  const field = examination.fields.find(({ name }) => name === call.field) as Field;
  const words = errorWords(call.observed);
  const absent = absentFields(examination, call).filter(
    ({ declared }) => !examination.model || isBlank(declared.default),
  );
  const [fuller] = fullerCalls(examination, call);
  const named = namedIn(call, absent);
  const group = named.length > 0 ? named : absent.filter(({ listedName }) => own(fuller?.arguments, listedName));
  const sent = subjectsSent(examination, call).flatMap(({ listedName }) => leavesOf(own(call.arguments, listedName)));
  // The subject that suits one mode need not suit another.
  if (group.length === 0 && sent.some((value) => holdsWords(words, value))) return undefined;
  const isStated = (group.length > 0 ? group : absent).some(
    (other) =>
      holdsWords(`${other.declared.title} ${listedDescription(other)}`, call.variant ?? '') || refersTo(field, other),
  );
  // An Actor may turn a choice down for the other values, or for its user's plan. Only a lacking field is its listing's fault.
  const namesChoice = sent.length === 0 || holdsWords(words, call.variant ?? '') || namesField(words, field.name);
  const isSure = group.length > 0 || (!examination.model && namesChoice);
  const isMissing = group.length > 0 || blameIn(words) === 'missing';
  return {
    kind: 'choice',
    group,
    field: field.name,
    severity:
      isStated && isMissing ? 'note' : isSure && !disownsChoice(field, call.variant ?? '') ? undefined : 'warning',
  };
}

/** Gives no cause if a description warns of the failure, or if `prefill-fails` reports it. */
function causeOf(examination: Examination, call: ObservedCall): Cause | undefined {
  const shares = (probe: Probe) => findCall(examination, probe)?.observed === call.observed;
  if (shares(base)) {
    const cause = lackedByMinimal(examination, call);
    const lacksNothing = cause.group.length === 0 && blameIn(errorWords(call.observed)) !== 'missing';
    const hasOwnValues = sizeOf(call) > 0 || getsSubject(examination, call);
    return lacksNothing && hasOwnValues && shares(prefill) ? undefined : cause;
  }
  if (shares(together)) {
    const sent = subjectsSent(examination, call).filter(({ listedRequired }) => !listedRequired);
    const group = namedIn(call, sent).length > 1 ? namedIn(call, sent) : sent;
    return statesExclusion(group) ? undefined : { kind: 'conflict', group };
  }
  const clashing = isFrom(call, optional)
    ? namedIn(call, examination.fields).filter((field) => own(call.arguments, field.listedName) !== undefined)
    : [];
  if (clashing.length > 1) return statesExclusion(clashing) ? undefined : { kind: 'conflict', group: clashing };
  if (isFrom(call, choice)) return failingChoice(examination, call);
  if (shares(prefill)) return undefined;
  const group = namedIn(call, absentFields(examination, call));
  const isStated = group.some((field) =>
    examination.fields
      .filter(({ listedName }) => own(call.arguments, listedName) !== undefined)
      .some((sent) => refersTo(field, sent) || refersTo(sent, field)),
  );
  const isOption = examination.model && isFrom(call, optional) && group.length === 0;
  return {
    kind: 'other',
    group,
    field: group[0]?.name ?? call.field,
    severity: isStated ? 'note' : isOption ? 'warning' : undefined,
  };
}

/** A subject that the code sends on without looking whether it is there. What the upstream makes of that is not known. */
function unguarded(examination: Examination): { call: ObservedCall; cause: Cause }[] {
  const call = findCall(examination, base);
  if (!getsFar(call) || !examination.model) return [];
  const group = absentFields(examination, call).filter(
    (field) => field.kind === 'subject' && sendsUndefined(examination, field, call),
  );
  return group.length > 0 ? [{ call, cause: { kind: 'undefined', group, severity: 'warning' } }] : [];
}

const GIVES_UP = 'gives up, and reports success';
const NO_MORE = 'or have the code do without';

function explanation({ kind, fields, isActor }: ListedCallFailure): [sentence: string, advice: string] {
  const names = listOf(fields.map((name) => `"${name}"`));
  const byFix = isActor ? ' `firstcall fix` does that.' : '';
  switch (kind) {
    case 'needs':
      return [` It needs ${names}.`, `List as required what the code needs.${byFix}`];
    case 'one-of':
      return [` It needs one of ${names}.`, `Say in the descriptions that one of these fields is required.${byFix}`];
    case 'choice':
      return [
        names && ` That choice needs ${names}.`,
        'Say in the descriptions what each choice needs, and offer only choices that work.',
      ];
    case 'conflict':
      return [
        ` ${names} work only apart.`,
        'Say in the descriptions that these fields cannot be combined, or take them together.',
      ];
    case 'undefined':
      return [` It puts "undefined" in the place of ${names}.`, `List as required what the code needs, ${NO_MORE} it.`];
    case 'url-list':
      return [
        ' The platform takes that shape for a list of URLs.',
        'Open the field with `RequestList.open`, which reads `requestsFromUrl` too.',
      ];
    default:
      return ['', `List as required what the code needs, ${NO_MORE} it.`];
  }
}

export const listedCallFails = defineRule<ListedCallFailure>({
  severity: 'error',
  summary: 'A call that the listing allows is refused, or crashes, for a missing or wrong argument.',
  *find(examination) {
    // Of the calls that reach the code alike, the one with the fewest arguments shows the fault best.
    const made = observedCalls(examination).sort((a, b) => sizeOf(a) - sizeOf(b));
    const failing = distinctBy(
      made.filter((call) => failsForInput(examination, call)),
      ({ observed }) => observed,
    );
    const isLeast = ({ observed }: ObservedCall) => observed === findCall(examination, base)?.observed;
    const causes = [
      ...failing.map((call) => ({ call, cause: causeOf(examination, call) })),
      ...made
        .filter((call) => isFrom(call, urlList) && gaveUp(call) && call.observed.requests?.length === 0)
        .map((call) => ({
          call,
          cause: { kind: 'url-list', group: [], field: call.field, severity: 'warning' } as Cause,
        })),
      ...unguarded(examination),
    ].filter(({ cause }) => cause);
    causes.sort((a, b) => Number(isLeast(b.call)) - Number(isLeast(a.call)));
    for (const { call, cause } of distinctBy(causes, ({ call }) => causeKey(call.observed))) {
      const { kind, group, severity, field = group[0]?.name } = cause as Cause;
      const { outcome, isOnlyInLog, location } = call.observed;
      const fields = group.map(({ name }) => name);
      const data = {
        kind,
        fields,
        arguments: call.arguments,
        words: kind === 'undefined' ? '' : errorWords(call.observed),
        outcome,
        isOnlyInLog,
        isPython: isInPython(examination),
        isActor: Boolean(examination.model),
      };
      yield { severity, field, location, call, data };
    }
  },
  word(data) {
    const [sentence, advice] = explanation(data);
    const ending = { refused: 'is refused', crashed: 'crashes', empty: GIVES_UP, succeeded: GIVES_UP }[data.outcome];
    const opening =
      data.kind === 'url-list'
        ? `The call ${quote(data.arguments, 100)}`
        : `The listing allows ${quote(data.arguments)}, and that call`;
    const unseen = data.isOnlyInLog ? ' The agent sees only FAILED.' : '';
    return {
      message: `${opening} ${data.kind === 'undefined' ? 'asks about nothing' : (ending ?? 'fails')}${saying(data.words)}.${sentence}${unseen}`,
      advice: data.isOnlyInLog ? `${advice} ${failAdvice(data.isPython)}` : advice,
    };
  },
});
