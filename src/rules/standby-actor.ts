import type { Rule } from '../core/rule.js';

export const standbyActor: Rule = {
  severity: 'note',
  summary: 'With Standby on, the server does not list the Actor by its input schema.',
  *find({ target, fields, tool }) {
    const definition = target.kind === 'actor' && tool ? target.definition : undefined;
    if (definition?.usesStandbyMode !== true) return;
    if (definition.webServerMcpPath) {
      yield {
        message:
          "While Standby is on, the server lists this Actor's own MCP tools instead of the tool that was checked here.",
        advice: 'Check those tools with `firstcall live --url`.',
      };
    } else if (fields.length === 0) {
      yield {
        message: 'While Standby is on, the server skips an Actor that has neither input fields nor a webServerMcpPath.',
        advice: 'Add input fields or a webServerMcpPath if agents should see it.',
      };
    }
  },
};
