import type { Rule } from '../core/rule.js';

const INVALID_PARAMS = -32602;
const FIRST_REVISION = '2025-11-25';

export const refusalNotShown: Rule = {
  severity: 'warning',
  summary: 'Bad arguments get a protocol error, which a client need not show to its model.',
  *find({ calls, server }) {
    if (!server || server.isApify || server.revision < FIRST_REVISION) return;
    const call = [...calls.values()].find(
      ({ observed, arguments: args }) => args && observed?.outcome === 'refused' && observed.code === INVALID_PARAMS,
    );
    if (!call) return;
    yield {
      message: `Bad arguments are refused with the JSON-RPC error ${INVALID_PARAMS}, which the model may never see.`,
      advice: `Answer with a result that has \`isError: true\` and says what to change, as MCP asks from ${FIRST_REVISION} on.`,
      call,
    };
  },
};
