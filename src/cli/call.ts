import { resolve } from 'node:path';
import { examineTarget } from '../check.js';
import { loadReport } from '../config/saved-report.js';
import type { ProbeCall } from '../core/probe.js';
import type { Call } from '../core/report.js';
import type { Examination } from '../core/rule.js';
import { doubtInWords } from '../doubts/index.js';
import { judge } from '../engine/judge.js';
import { predictCall } from '../engine/plan.js';
import { parseDocument, readDocument } from '../json/document.js';
import { isObject } from '../json/values.js';
import { colorsFor } from '../report/format.js';
import { type Stage, traceStages } from '../report/trace.js';
import { VERDICT_LABELS } from '../report/wording.js';
import { redactedCall, secretsIn, targetSecrets } from '../secrets/fields.js';
import { redactor } from '../secrets/redact.js';
import { UserError } from '../system/errors.js';
import { safeJson } from '../text/escape.js';
import { paragraph } from '../text/layout.js';
import { didYouMean } from '../text/near-miss.js';
import { choiceOption, defineCommand, textOption } from './command.js';
import { configFrom, oneTargetFrom, withOneTarget } from './inputs.js';
import { noTool } from './show.js';
import { print, terminalOptions } from './terminal.js';

interface CallFlags {
  args?: string;
  file?: string;
  id?: string;
  report?: string;
}

const couldNotTell = ({ doubt }: Call) => new UserError(`Could not tell: ${doubt && doubtInWords(doubt)}.`);

function chosenCall({ args, file, id, report }: CallFlags, { target, calls }: Examination): ProbeCall {
  if (id === undefined) {
    if (args === undefined && file === undefined)
      throw new UserError('Give the call with --args JSON, --file FILE or --id ID.');
    const { value } =
      args === undefined ? readDocument(resolve(file ?? '')) : parseDocument(resolve('--args'), args, 'the text');
    if (!isObject(value)) throw new UserError(`${file ?? '--args'}: the arguments must be a JSON object.`);
    return { arguments: value };
  }
  const namesakes =
    report === undefined
      ? []
      : loadReport(report).targets.filter(({ name, path }) => name === target.name || (path && path === target.path));
  const saved = namesakes.find(({ path }) => path === target.path) ?? namesakes[0];
  const known: Call[] = report === undefined ? [...calls.values()] : (saved?.calls ?? []);
  const call = known.find((candidate) => candidate.id === id);
  if (!call)
    throw new UserError(
      `${report ?? target.name} has no call "${id}".${didYouMean(
        id,
        known.map((candidate) => candidate.id),
      )}`,
    );
  if (call.doubt && !call.arguments) throw couldNotTell(call);
  return { arguments: call.arguments, route: call.route };
}

function stagesInWords(stages: Stage[]): string {
  const options = terminalOptions();
  const { bold, red, dim, yellow } = colorsFor(options);
  const paints = { passed: bold, refused: (text: string) => red(bold(text)), skipped: dim };
  const texts = stages.map(({ title, ending, value, remarks }, index) => {
    const json = value ? `${safeJson(value, 2).replace(/^/gm, '   ')}\n` : '';
    return `${paints[ending](`${index + 1}. ${title}`)}\n${json}${remarks.map((remark) => yellow(paragraph(remark, options.width, '   '))).join('')}`;
  });
  return texts.join('');
}

export const command = defineCommand({
  options: (parser) =>
    withOneTarget(parser).options({
      args: { ...textOption('The arguments, as JSON'), conflicts: ['file', 'id'] },
      file: { ...textOption('A JSON file that holds the arguments'), conflicts: 'id' },
      id: textOption('The id of a call in a report'),
      report: { ...textOption('Take that call from this report.json, instead of planning it anew'), implies: 'id' },
      route: choiceOption('The way in [default: tool]', ['tool', 'call-actor', 'platform']),
      format: choiceOption('What to print [default: table]', ['table', 'json']),
    }),
  async run(flags) {
    const config = await configFrom(flags);
    const examination = examineTarget(await oneTargetFrom(flags, config), { config });
    const { model, tool, fields, target } = examination;
    if (!tool) throw noTool(judge(examination));
    if (!model)
      throw new UserError(
        `Only an Actor's calls can be traced offline, and ${target.name} is none. Try \`firstcall live\`.`,
      );

    const chosen = chosenCall(flags, examination);
    const call = predictCall({ name: flags.id ?? 'call' }, { ...chosen, route: flags.route ?? chosen.route }, model);
    if (!call.predicted) throw couldNotTell(call);
    call.predicted = model.trace(call.arguments, call.route);
    const supplied = flags.id === undefined ? secretsIn(call.arguments ?? {}, fields) : [];
    const redact = redactor([supplied, targetSecrets(examination)]);
    const shown = redactedCall(call, redact);

    const stages = traceStages(shown, fields);
    const { verdict } = call.predicted;
    const remarks = stages.filter(({ ending }) => ending === 'passed').flatMap((stage) => stage.remarks);
    const json = { route: call.route, arguments: shown.arguments, ...shown.predicted, remarks };
    await print(
      flags.format === 'json'
        ? `${safeJson(json, 2)}\n`
        : `${stagesInWords(stages)}\nVerdict: ${VERDICT_LABELS[verdict]}\n`,
    );
    return verdict === 'accepted' ? 0 : 1;
  },
});
