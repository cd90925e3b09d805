import { VERDICT_LABELS } from '../core/calls.js';
import type { Call } from '../core/report.js';
import type { Examination } from '../core/rule.js';
import { outcomeInWords } from '../report/evidence.js';
import { distinctBy } from '../rules/observed/answers.js';
import { type Redact, redactor } from '../secrets/redact.js';
import { secretsOf } from '../secrets/report.js';
import { cell, paragraph } from '../text/layout.js';
import { plural, quote } from '../text/words.js';
import type { Sent } from './index.js';
import { callCount, type Replay } from './replay.js';

/** More lines than this are listed only with --verbose. */
const MOST_LINES = 100;
const ID_WIDTH = 28;

interface Layout {
  width: number;
  verbose?: boolean;
}

type Detail = (call: Call, at: number, redact: Redact) => string;

function callLines(
  examination: Examination,
  calls: Call[],
  { secrets }: Replay,
  { width }: Layout,
  detail: Detail,
): string {
  const redact = redactor(secretsOf(examination, secrets));
  const lines = calls.map(
    (call, at) =>
      `    ${cell(call.id, ID_WIDTH)} ${cell(redact(detail(call, at, redact)), width - ID_WIDTH - 5).trimEnd()}\n`,
  );
  return calls.length > 0 ? paragraph(redactor(secrets)(examination.target.name), width, '  ') + lines.join('') : '';
}

const unlessTooMany = (count: number, { verbose }: Layout, lines: () => string[]) =>
  count > MOST_LINES && !verbose ? '  --verbose lists them.\n' : lines().join('');

/** The calls that would be, or are about to be, sent. */
export function planInWords(replay: Replay, willSend: boolean, layout: Layout): string {
  const { about, examinations, turns, remarks, secrets } = replay;
  const count = plural(callCount(turns), 'call');
  const opening = `${redactor(secrets)(about)}: ${plural(examinations.filter(({ tool }) => tool).length, 'tool')}.`;
  const intent = willSend
    ? `Sending ${replay.sendTurns && turns.length > 0 ? 'about ' : ''}${count}.`
    : `Nothing was called. --call all would send ${count}.`;
  const lines = unlessTooMany(callCount(turns), layout, () =>
    turns.map(({ examination, expected, via }) =>
      callLines(examination, expected, replay, layout, (call, at, redact) => {
        const [args, way] = [call.arguments ? quote(redact(call.arguments), 200) : 'no arguments', via?.(call, at)];
        return way ? `(${way}) ${args}` : args;
      }),
    ),
  );
  return (
    paragraph(`${opening} ${intent}`, layout.width) +
    lines +
    remarks.map((remark) => paragraph(remark, layout.width)).join('')
  );
}

function resultInWords({ observed, predicted }: Call): string {
  if (!observed) return 'not sent';
  const seen = outcomeInWords(observed);
  const foreseen = predicted && VERDICT_LABELS[predicted.verdict];
  const beside = foreseen === undefined ? '' : foreseen === seen ? ', as predicted' : ` (predicted: ${foreseen})`;
  return `${seen}${beside}${observed.runId ? `: run ${observed.runId}` : ''}`;
}

/** How many calls were sent and, for Actors, what was seen beside what was predicted. The report has the rest. */
export function resultsInWords(replay: Replay, { examinations, count }: Sent, layout: Layout): string {
  const actors = examinations.filter(({ model }) => model);
  const lines = unlessTooMany(actors.length > 0 ? count : 0, layout, () =>
    actors.map((examination) => {
      const made = [...examination.calls.values()].filter(({ observed }) => observed);
      return callLines(
        examination,
        distinctBy(made, ({ observed }) => observed),
        replay,
        layout,
        resultInWords,
      );
    }),
  );
  return `Sent ${plural(count, 'call')}.\n${lines}`;
}
