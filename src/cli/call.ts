import { resolve } from 'node:path';
import { examineCode, examineTarget } from '../check.js';
import { loadReport } from '../config/saved-report.js';
import { failed, VERDICT_LABELS } from '../core/calls.js';
import type { Probe, ProbeCall } from '../core/probe.js';
import type { Call } from '../core/report.js';
import type { Examination } from '../core/rule.js';
import { type Doubt, doubtInWords } from '../doubts/index.js';
import { conclude, withoutSecrets } from '../engine/conclude.js';
import { plan } from '../engine/plan.js';
import { shortObservation } from '../engine/shorten.js';
import { parseDocument, readDocument } from '../json/document.js';
import { isObject, type JsonObject } from '../json/values.js';
import { colorsFor } from '../report/format.js';
import { codeStages, type Stage, traceStages } from '../report/trace.js';
import { secretsInArguments } from '../secrets/schema.js';
import { UserError } from '../system/errors.js';
import { safeJson } from '../text/escape.js';
import { paragraph } from '../text/layout.js';
import { didYouMean } from '../text/near-miss.js';
import { choiceOption, codeOption, defineCommand, positiveOption, textOption } from './command.js';
import { configFrom, oneTargetFrom, withOneTarget } from './inputs.js';
import { serverFrom, serverOptions } from './server-options.js';
import { noTool } from './show.js';
import { print, terminalOptions } from './terminal.js';

interface CallFlags {
  args?: string;
  file?: string;
  id?: string;
  report?: string;
  route?: Call['route'];
  code: boolean;
  withoutArguments?: boolean;
}

const couldNotTell = ({ doubt }: { doubt?: Doubt }) =>
  new UserError(`Could not tell: ${doubt && doubtInWords(doubt)}.`);

function callWithId(calls: readonly Call[], id: string, where: string): Call {
  const call = calls.find((candidate) => candidate.id === id);
  if (!call)
    throw new UserError(
      `${where} has no call "${id}".${didYouMean(
        id,
        calls.map((candidate) => candidate.id),
      )}`,
    );
  if (call.doubt && !call.arguments) throw couldNotTell(call);
  return call;
}

function givenArguments({ args, file }: CallFlags): JsonObject {
  if (args === undefined && file === undefined)
    throw new UserError('Give the call with --args JSON, --file FILE or --id ID.');
  const { value } =
    args === undefined ? readDocument(resolve(file ?? '')) : parseDocument(resolve('--args'), args, 'the text');
  if (!isObject(value)) throw new UserError(`${file ?? '--args'}: the arguments must be a JSON object.`);
  return value;
}

async function chosenCall(flags: CallFlags, examination: Examination): Promise<ProbeCall> {
  const { id, report } = flags;
  const { target } = examination;
  if (id === undefined) return { arguments: givenArguments(flags) };
  if (report !== undefined) {
    const namesakes = loadReport(report).targets.filter(
      ({ name, path }) => name === target.name || (path && path === target.path),
    );
    return callWithId((namesakes.find(({ path }) => path === target.path) ?? namesakes[0])?.calls ?? [], id, report);
  }
  // Some calls are planned only from what the code did with others.
  const { calls } = examination.calls.has(id) ? examination : await examineCode(examination, flags);
  return callWithId([...calls.values()], id, target.name);
}

function liveArguments(flags: CallFlags, toolName: string): JsonObject | undefined {
  const { id, report, withoutArguments } = flags;
  if (id === undefined) return withoutArguments ? undefined : givenArguments(flags);
  if (report === undefined) throw new UserError('For a running server, --id needs --report.');
  const target = loadReport(report).targets.find(({ tool }) => tool?.name === toolName);
  return callWithId(target?.calls ?? [], id, report).arguments;
}

/** One call, predicted and, where the code can be tried, made in the dry run. */
async function trace(flags: CallFlags, examination: Examination) {
  const { arguments: args, route, upstream, withoutDefault } = await chosenCall(flags, examination);
  const probe: Probe = {
    name: 'call',
    calls: () => [{ arguments: args, route: flags.route ?? route, upstream, withoutDefault }],
  };
  const traced = await examineCode(plan(examination.target, [probe], examination.config), flags);
  const call = traced.calls.get(probe.name);
  if (!call?.predicted) throw couldNotTell(call ?? traced);
  const predicted = examination.model?.trace(call.arguments, call.route) ?? call.predicted;
  const doubt = traced.execution?.doubt ?? call.observed?.doubt;
  const observed = doubt ? undefined : call.observed;

  const supplied = flags.id === undefined ? secretsInArguments(args ?? {}, traced.fields) : [];
  const shown = withoutSecrets(traced, { call: { ...call, predicted, observed }, doubt }, supplied);
  return {
    call: { ...shown.call, observed: shown.call.observed && shortObservation(shown.call.observed) },
    doubt: shown.doubt,
  };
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
      code: codeOption,
      ...serverOptions,
      'without-arguments': {
        describe: 'Send a running server no "arguments" key',
        type: 'boolean',
        conflicts: ['args', 'file', 'id'],
      },
      timeout: positiveOption('timeout', 'Seconds to wait for a running server [default: 30]'),
      format: choiceOption('What to print [default: table]', ['table', 'json']),
    }),
  async run(flags) {
    const config = await configFrom(flags);
    const server = serverFrom(flags);
    if (server) {
      const { target: tool, timeout: timeoutSecs, format } = flags;
      const call = { tool, arguments: liveArguments(flags, tool), config, timeoutSecs, format };
      return (await import('./call-live.js')).callLive(server, call);
    }
    const examination = examineTarget(await oneTargetFrom(flags, config), { config });
    const { model, tool, fields, target } = examination;
    if (!tool) throw noTool(conclude(examination));
    if (!model)
      throw new UserError(
        `Only an Actor's calls can be traced offline, and ${target.name} is none. Name its server with --url, --mcp-config or a command after --.`,
      );

    const { call, doubt } = await trace(flags, examination);
    const { route, predicted, observed } = call;
    const stages = [...traceStages(call, fields), ...codeStages(call, doubt)];
    const remarks = stages.filter(({ ending }) => ending === 'passed').flatMap((stage) => stage.remarks);
    const verdict = failed(call) ? 'accepted by Apify, and failed by the code' : VERDICT_LABELS[predicted.verdict];
    await print(
      flags.format === 'json'
        ? `${safeJson({ route, arguments: call.arguments, ...predicted, observed, remarks }, 2)}\n`
        : `${stagesInWords(stages)}\nVerdict: ${verdict}\n`,
    );
    return predicted.verdict === 'accepted' && !failed(call) ? 0 : 1;
  },
});
