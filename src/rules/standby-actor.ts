import { defineRule } from '../core/rule.js';

export const standbyActor = defineRule<{ isMcpServer: boolean; isPublished: boolean }>({
  severity: 'note',
  summary: 'With Standby on, the server does not list the Actor by its input schema.',
  *find({ target, fields, tool }) {
    if (target.kind !== 'actor' || !tool || !target.definition) return;
    const { platform, definition } = target;
    // The server reads the switch in Apify Console. Files show only what a push would set it to.
    if (!(platform ? platform.isStandby : definition.usesStandbyMode === true)) return;
    const isMcpServer = Boolean(definition.webServerMcpPath);
    if (!isMcpServer && fields.length > 0) return;
    const severity = platform && (isMcpServer ? 'warning' : 'error');
    yield { severity, data: { isMcpServer, isPublished: platform !== undefined } };
  },
  word({ isMcpServer, isPublished }) {
    const lead = isPublished ? 'Standby is on in Apify Console, so' : 'While Standby is on,';
    return isMcpServer
      ? {
          message: `${lead} the server lists this Actor's own MCP tools instead of the tool that was checked here.`,
          advice: 'Check those tools with `firstcall live --url`.',
        }
      : {
          message: `${lead} the server skips an Actor that has neither input fields nor a webServerMcpPath.`,
          advice: 'Add input fields or a webServerMcpPath if agents should see it.',
        };
  },
});
