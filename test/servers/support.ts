import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { live } from '../../src/index.js';
import { says } from '../live/support.js';

export { rulesOf, says, tool } from '../live/support.js';

export const text = { type: 'string' };
export const json = (value) => says(JSON.stringify(value));
export const fails = (message, more = {}) => says(message, { isError: true, ...more });
export const unmarked = { annotations: undefined };

/** Runs `live --call all` in process, on a server that answers exactly as `call(args, name)` says. */
export async function checkServer(tools, call, options = {}) {
  const [transport, theirs] = InMemoryTransport.createLinkedPair();
  const sent = [];
  const answers = {
    initialize: () => ({ result: { protocolVersion: '2025-06-18', capabilities: {}, serverInfo: { name: 'notes' } } }),
    'tools/list': () => ({ result: { tools } }),
    'tools/call'({ name, arguments: args }) {
      sent.push({ name, args });
      try {
        return call(args ?? {}, name);
      } catch (error) {
        return fails(error.message);
      }
    },
  };
  theirs.onmessage = ({ id, method, params }) => {
    const answer = answers[method]?.(params) ?? { error: { code: -32601, message: 'Unknown' } };
    if (id !== undefined) void theirs.send({ jsonrpc: '2.0', id, ...answer });
  };
  const report = await live({ transport }, { call: 'all', ...options });
  const named = (name) => report.targets.find((target) => target.name === name);
  const sentTo = (name) => sent.filter((one) => one.name === name).map(({ args }) => args);
  return { report, first: report.targets[0], named, sent, sentTo };
}

export const checkTool = async (listed, call, options = {}) => (await checkServer([listed], call, options)).first;

/** A target's errors and warnings, as "severity rule". */
export const verdictsOf = ({ findings }) => [
  ...new Set(findings.filter(({ severity }) => severity !== 'note').map(({ severity, rule }) => `${severity} ${rule}`)),
];
