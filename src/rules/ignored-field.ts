import { isLimit } from '../../probes/low-limit.js';
import { getsFar } from '../core/calls.js';
import type { Field } from '../core/report.js';
import { defineRule, type Examination, type Fault } from '../core/rule.js';
import { own } from '../json/values.js';
import { bareName, nearMiss } from '../text/near-miss.js';
import { plural } from '../text/words.js';
import { observedCalls } from './observed/answers.js';
import { placesOf } from './observed/source-text.js';

type Data =
  | { kind: 'unread'; field: string; instead?: string }
  | { kind: 'limit'; field: string; limit: number; rowCount: number };

function* unreadFields(examination: Examination): Iterable<Fault<Data>> {
  const { fields, execution } = examination;
  const made = observedCalls(examination);
  const call = execution?.control;
  if (!execution?.sources?.length || !getsFar(call) || !call.observed.reads) return;
  const reads = new Set(made.flatMap(({ observed }) => observed.reads ?? []));
  const undeclared = [...reads].filter((key) => !fields.some(({ name }) => name === key));
  const readsAll = made.some(({ observed }) => observed.readsAll);
  let source: string | undefined;
  // Code that logs its whole input reads every field, so there a read counts only if the source has the name.
  const isRead = ({ name }: Field) =>
    reads.has(name) && (!readsAll || execution.sources?.some(({ text }) => text.includes(name)));
  for (const { name } of fields.filter((field) => !isRead(field))) {
    source ??= execution.sources.map(({ text }) => bareName(text)).join(' ');
    // A field may be read on a path that no run took, so the source must never name it, or name a look-alike.
    const isNamed = source.includes(bareName(name));
    const instead = nearMiss(name, undeclared);
    const isAccessed = execution.sources.some(({ text }) => ['.', '"', "'"].some((mark) => text.includes(mark + name)));
    if (instead === undefined ? isNamed || readsAll : isAccessed) continue;
    const [place] = instead === undefined ? [] : placesOf(examination, instead);
    yield { field: name, location: place?.location, call, data: { kind: 'unread', field: name, instead } };
  }
}

function* exceededLimits(examination: Examination): Iterable<Fault<Data>> {
  for (const { name, listedName, declared } of examination.fields.filter(isLimit)) {
    for (const call of observedCalls(examination)) {
      const { rowCount = 0, outcome, isUpstreamMadeUp } = call.observed;
      const limit = own(call.arguments, listedName) ?? declared.default;
      // One row more may be a summary.
      if (
        outcome !== 'succeeded' ||
        isUpstreamMadeUp ||
        typeof limit !== 'number' ||
        limit < 1 ||
        rowCount <= limit + 1
      )
        continue;
      yield { field: name, call, data: { kind: 'limit', field: name, limit, rowCount } };
      break;
    }
  }
}

export const ignoredField = defineRule<Data>({
  severity: 'warning',
  summary: 'The code never reads a declared field, or exceeds a limit that was sent.',
  find(examination) {
    if (!examination.execution) return [];
    const exceeded = [...exceededLimits(examination)];
    const unread = [...unreadFields(examination)].filter(
      ({ field }) => !exceeded.some((fault) => fault.field === field),
    );
    return [...exceeded, ...unread];
  },
  word: (data) =>
    data.kind === 'limit'
      ? {
          message: `"${data.field}" is ${data.limit}, and the call gives ${plural(data.rowCount, 'result')}.`,
          advice: 'Stop at the limit. An agent relies on it to bound its context and its bill.',
        }
      : {
          message: `The code never reads "${data.field}"${data.instead ? `. It reads "${data.instead}", which is not declared` : ''}.`,
          advice: 'Read the field by its declared name, or take it out of the schema.',
        },
});
