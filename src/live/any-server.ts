import { setImmediate } from 'node:timers/promises';
import { examineTarget } from '../check.js';
import { readProblem } from '../core/problems.js';
import type { Call } from '../core/report.js';
import type { Examination } from '../core/rule.js';
import type { Target } from '../core/target.js';
import type { Tool } from '../json/schema.js';
import { warmUpValidators } from '../json/validator.js';
import { toolTargets } from '../sources/listing.js';
import { markMisspellings } from '../sources/misspellings.js';
import { UserError } from '../system/errors.js';
import { namesTarget } from '../text/name-pattern.js';
import { didYouMean } from '../text/near-miss.js';
import { listOf, plural } from '../text/words.js';
import { checkedUrl, describeAddress, type ServerAddress, secretsOf } from './connection/address.js';
import { connect } from './connection/connect.js';
import type { Session } from './connection/session.js';
import { mirrorFault } from './connection/stateless.js';
import { callTool, listTools } from './connection/tools.js';
import { NoAnswer } from './connection/wire.js';
import { observeReply, orNoAnswer } from './observe-reply.js';
import {
  type CallResult,
  DEFAULTS,
  type LiveOptions,
  limitsOf,
  type Replay,
  withExpectedCalls,
  withinMaxCalls,
} from './replay.js';

const MOST_SILENCES = 3;
const APIFY_SERVER = 'apify-mcp-server';

const isHostedByApify = (address: ServerAddress) =>
  'url' in address && /(^|\.)apify\.com\.?$/.test(checkedUrl(address).url.hostname);

const isReadOnly = (tool: Tool) => tool.annotations?.readOnlyHint === true;

function withMirrorFault(target: Target): Target {
  const fault = target.kind === 'tool' ? mirrorFault(target.tool.inputSchema) : undefined;
  if (fault !== undefined) target.problems.push(readProblem({ code: 'header-mirror', cause: fault }));
  return target;
}

/** Sends calls one at a time. After one gets no answer the server may be stuck, so the next starts afresh. */
function caller(first: Session, reconnect: () => Promise<Session>) {
  let session: Session | undefined = first;
  let remark: string | undefined;
  let silences = 0;
  const stuckTools = new Set<Tool>();

  async function close(): Promise<string | undefined> {
    remark ??= session?.channel.wire.remark?.();
    await session?.close();
    session = undefined;
    return remark;
  }

  async function call(tool: Tool, { arguments: args }: Call): Promise<CallResult> {
    if (stuckTools.has(tool)) return {};
    if (session?.channel.lost) await close();
    session ??= await reconnect();
    const ending = await orNoAnswer(callTool(session, tool, args));
    const observed = observeReply(ending, tool, args);
    silences = ending instanceof NoAnswer ? silences + 1 : 0;
    if (!(ending instanceof NoAnswer)) return { observed };
    if (ending.outcome !== 'transport-failed') stuckTools.add(tool);
    await close();
    return { observed, halt: silences < MOST_SILENCES ? undefined : `${silences} calls in a row got no answer` };
  }
  return { call, close };
}

function consentTo(examinations: Examination[], named: readonly string[], remarks: string[]): Examination[] {
  const names = examinations.map(({ target }) => target.name);
  const unknown = named.find((pattern) => !names.some((name) => namesTarget(pattern, name)));
  if (unknown !== undefined) throw new UserError(`The server lists no tool "${unknown}".${didYouMean(unknown, names)}`);
  const isAllowed = ({ tool, target }: Examination) =>
    tool !== undefined && (isReadOnly(tool) || named.some((pattern) => namesTarget(pattern, target.name)));
  const spared = examinations.filter((one) => one.tool && !isAllowed(one)).map(({ target }) => target.name);
  if (spared.length > 0) {
    remarks.push(
      `${plural(spared.length, 'tool is', 'tools are')} not declared read-only, and so called only if named with --tool: ${listOf(spared, 8)}.`,
    );
  }
  return examinations.filter(isAllowed);
}

/** Lists any MCP server. Nothing of Apify's behaviour is assumed of it. */
export async function planForServer(address: ServerAddress, options: LiveOptions): Promise<Replay> {
  const { config, probes = [], tools: named = [], maxCalls = DEFAULTS.maxCalls } = options;
  if (options.call === 'rejected')
    throw new UserError('--call rejected needs predictions, so it goes with --apify or --local.');
  if (options.call && named.length > 0 && isHostedByApify(address))
    throw new UserError('Runs on Apify cost money. Name the Actors as targets, with --apify and --max-usd.');

  // While the server starts there is nothing else to do.
  const [session] = await Promise.all([connect(address, limitsOf(options)), setImmediate().then(warmUpValidators)]);
  const { call, close } = caller(session, () => connect(address, limitsOf(options)));
  try {
    const { revision, serverName } = session.greeting;
    const { entries, cutShort } = await listTools(session);
    if (entries.length === 0)
      throw new UserError(
        `Nothing to check at ${describeAddress(address)}: ${cutShort ?? 'the server lists no tools'}.`,
      );
    const targets = [
      ...markMisspellings(toolTargets(cutShort ? withoutRepeats(entries) : entries, serverName), config),
    ];
    const examinations = (session.isStateless && 'url' in address ? targets.map(withMirrorFault) : targets).map(
      (target): Examination => ({
        ...examineTarget(target, { config, probes }),
        server: { revision, isApify: serverName === APIFY_SERVER },
      }),
    );

    const remarks: string[] = [];
    const routes = consentTo(examinations, named, remarks).map((examination) => ({
      examination,
      send: (planned: Call) => call(examination.tool as Tool, planned),
    }));
    return {
      about: `${serverName ?? describeAddress(address)}, MCP ${revision}`,
      examinations,
      turns: withinMaxCalls(await withExpectedCalls(routes), maxCalls, remarks),
      maxCalls,
      remarks,
      secrets: secretsOf(address),
      cutShort,
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}

/** A server whose pages never end sends the same tools again and again. */
const withoutRepeats = (entries: unknown[]) => [
  ...new Map(entries.map((entry) => [JSON.stringify(entry), entry])).values(),
];
