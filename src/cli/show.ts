import { examineTarget } from '../check.js';
import type { TargetReport } from '../core/report.js';
import { conclude } from '../engine/conclude.js';
import { formatLocation } from '../json/document.js';
import { agentView } from '../report/agent-view.js';
import { showTool } from '../report/show.js';
import { UserError } from '../system/errors.js';
import { safeJson } from '../text/escape.js';
import { choiceOption, defineCommand } from './command.js';
import { configFrom, oneTargetFrom, withHostOptions, withOneTarget } from './inputs.js';
import { print, terminalOptions } from './terminal.js';

/** The error for a target that has no tool to show or call. */
export function noTool({ name, undetermined, findings: [first] }: TargetReport): UserError {
  const place = first?.location ? formatLocation(first.location) : name;
  return new UserError(`${place}: ${undetermined ?? first?.message ?? 'there is no tool'}`);
}

export const command = defineCommand({
  options: (parser) =>
    withHostOptions(withOneTarget(parser)).option(
      'format',
      choiceOption('What to print [default: table]', ['table', 'json']),
    ),
  async run(flags) {
    const config = await configFrom(flags);
    const report = conclude(examineTarget(await oneTargetFrom(flags, config), { config }));
    const { name, tool, tokens, hosts } = report;
    // A host may have something to say of a schema that is not valid.
    if (!tool && !hosts) throw noTool(report);
    if (flags.format === 'json') {
      const fields = agentView(report).flatMap(({ field, losses }) =>
        field ? { name: field.name, kind: field.kind, because: field.because, losses } : [],
      );
      await print(`${safeJson({ name, tool, tokens, fields, hosts }, 2)}\n`);
    } else {
      await print((hosts ?? [undefined]).map((host) => showTool(report, host, terminalOptions())).join('\n'));
    }
    return 0;
  },
});
