import type { Call } from '../core/report.js';
import { outcomeInWords } from '../report/evidence.js';
import { VERDICT_LABELS } from '../report/wording.js';
import { targetSecrets } from '../secrets/fields.js';
import { type Redact, redactor } from '../secrets/redact.js';
import { cell, paragraph } from '../text/layout.js';
import { plural, quote } from '../text/words.js';
import type { Replay, Step } from './replay.js';

/** More lines than this are listed only with --verbose. */
const MOST_LINES = 100;
const ID_WIDTH = 28;

interface Layout {
  width: number;
  verbose?: boolean;
}

type Detail = (step: Step, redact: Redact) => string;

function stepLines(steps: Step[], { secrets }: Replay, layout: Layout, detail: Detail): string {
  if (steps.length > MOST_LINES && !layout.verbose) return '  --verbose lists them.\n';
  const redactName = redactor(secrets);
  const lines = steps.map((step, at) => {
    const { examination, calls } = step;
    const heading =
      examination === steps[at - 1]?.examination
        ? ''
        : paragraph(redactName(examination.target.name), layout.width, '  ');
    const redact = redactor([secrets, targetSecrets(examination)]);
    const { id } = calls.find((call) => call.id !== 'typical') ?? calls[0];
    const said = cell(redact(detail(step, redact)), layout.width - ID_WIDTH - 5).trimEnd();
    return `${heading}    ${cell(id, ID_WIDTH)} ${said}\n`;
  });
  return lines.join('');
}

/** The calls that would be, or are about to be, sent. */
export function planInWords(replay: Replay, willSend: boolean, layout: Layout): string {
  const { about, examinations, steps, remarks, secrets } = replay;
  const count = plural(steps.length, 'call');
  const opening = `${redactor(secrets)(about)}: ${plural(examinations.filter(({ tool }) => tool).length, 'tool')}.`;
  const intent = willSend ? `Sending ${count}.` : `Nothing was called. --call all would send ${count}.`;
  const lines = stepLines(steps, replay, layout, ({ calls: [call], via }, redact) => {
    const args = call.arguments ? quote(redact(call.arguments), 200) : 'no arguments';
    return via ? `(${via}) ${args}` : args;
  });
  return (
    paragraph(`${opening} ${intent}`, layout.width) +
    lines +
    remarks.map((remark) => paragraph(remark, layout.width)).join('')
  );
}

function sightingInWords({ observed, predicted, undetermined }: Call): string {
  if (!observed) return 'not sent';
  const seen = outcomeInWords(observed);
  const foreseen = predicted && VERDICT_LABELS[predicted.verdict];
  const beside = foreseen === undefined ? '' : foreseen === seen ? ', as predicted' : ` (predicted: ${foreseen})`;
  const said = observed.runId
    ? `run ${observed.runId}`
    : predicted
      ? undefined
      : observed.message?.replace(/\s+/g, ' ');
  return `${seen}${undetermined ? ' (unclear why)' : ''}${beside}${said ? `: ${said}` : ''}`;
}

/** What was seen, beside what was predicted. */
export function sightingsInWords(replay: Replay, layout: Layout): string {
  const sent = replay.steps.filter(({ calls: [call] }) => call.observed).length;
  const opening = `Sent ${sent} of ${plural(replay.steps.length, 'call')}.`;
  return `${opening}\n${stepLines(replay.steps, replay, layout, ({ calls: [call] }) => sightingInWords(call))}`;
}
