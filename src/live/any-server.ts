import { setImmediate } from 'node:timers/promises';
import { examineTarget } from '../check.js';
import { isPlainCall } from '../core/calls.js';
import { readProblem } from '../core/problems.js';
import type { Call } from '../core/report.js';
import type { Examination, ServerFacts } from '../core/rule.js';
import type { Config } from '../core/settings.js';
import type { Target } from '../core/target.js';
import { isDestructive } from '../core/tool-effects.js';
import type { Tool } from '../json/schema.js';
import { warmUpValidators } from '../json/validator.js';
import { toolTargets } from '../sources/listing.js';
import { markMisspellings } from '../sources/misspellings.js';
import { UserError } from '../system/errors.js';
import { didYouMean } from '../text/near-miss.js';
import { listOf } from '../text/words.js';
import { Caller, type Setup } from './calls/caller.js';
import { Captures } from './calls/captures.js';
import { consentedTools } from './calls/consent.js';
import { aimsAtWorkingFolder } from './calls/places.js';
import { callInOrder } from './calls/schedule.js';
import { addressSecrets, checkedUrl, describeAddress, type ServerAddress } from './connection/address.js';
import { connect } from './connection/connect.js';
import type { Session } from './connection/session.js';
import { mirrorFault } from './connection/stateless.js';
import { type Listing, listTools } from './connection/tools.js';
import {
  callCount,
  DEFAULTS,
  type LiveOptions,
  limitsOf,
  type Replay,
  withExpectedCalls,
  withinMaxCalls,
} from './replay.js';

const APIFY_SERVER = 'apify-mcp-server';

/** One server, and how a user names it again. */
export interface NamedServer {
  address: ServerAddress;
  /** The arguments of `firstcall call` that reach it. */
  replay?: string[];
  /** It is one of several in a config file, so its name goes before those of its tools. */
  isOneOfMany?: boolean;
}

/** A server that has been connected to and listed. */
export interface ListedServer extends Listing {
  name?: string;
  examinations: Examination[];
  caller: Caller;
  setup: Setup;
}

export const isHostedByApify = (address: ServerAddress): boolean =>
  'url' in address && /(^|\.)apify\.com\.?$/.test(checkedUrl(address).url.hostname);

export const RUNS_COST_MONEY = 'Runs on Apify cost money. Name the Actors as targets, with --apify and --max-usd.';

function targetsOf({ address, isOneOfMany }: NamedServer, session: Session, listing: Listing): Target[] {
  const targets = toolTargets(listing.entries, address.name ?? session.greeting.serverName);
  for (const target of targets) {
    if (target.kind !== 'tool') continue;
    if (target.server) target.server.firstPage = listing.firstPage;
    if (isOneOfMany) target.name = `${address.name}/${target.name}`;
    const cause = session.isStateless && 'url' in address ? mirrorFault(target.tool.inputSchema) : undefined;
    if (cause !== undefined) target.problems.push(readProblem({ code: 'header-mirror', cause }));
  }
  return targets;
}

/** The config's set-up calls for this server. Among several servers, one that names none goes to each that has its tool. */
function setupFor({ address, isOneOfMany }: NamedServer, tools: Tool[], { setup = [] }: Config): Setup {
  return setup.flatMap((call) => {
    if (call.server !== undefined && address.name !== undefined && call.server !== address.name) return [];
    const listed = tools.find(({ name }) => name === call.tool);
    if (listed) return { ...call, listed };
    if (isOneOfMany && call.server === undefined) return [];
    const hint = didYouMean(
      call.tool,
      tools.map(({ name }) => name),
    );
    throw new UserError(`The config's "setup" calls "${call.tool}", and the server lists no such tool.${hint}`);
  });
}

function capturedNames({ setup = [], targets = {} }: Config): Set<string> {
  const calls = [...setup, ...Object.values(targets).flatMap(({ calls = [] }) => calls)];
  return new Set(calls.flatMap(({ capture = {} }) => Object.keys(capture)));
}

/** Connects to any MCP server and lists it. Nothing of Apify's behaviour is assumed of it. Throws a UserError. */
export async function listServer(named: NamedServer, options: LiveOptions): Promise<ListedServer> {
  const { address, replay } = named;
  const { config = {}, probes } = options;
  // While the server starts there is nothing else to do.
  const [session] = await Promise.all([connect(address, limitsOf(options)), setImmediate().then(warmUpValidators)]);
  try {
    const { revision, serverName, instructions } = session.greeting;
    const listing = await listTools(session);
    if (listing.entries.length === 0) {
      const cause = listing.cutShort ?? 'the server lists no tools';
      throw new UserError(`Nothing to check at ${describeAddress(address)}: ${cause}.`);
    }
    const server: ServerFacts = { revision, isApify: serverName === APIFY_SERVER, instructions, replay };
    const examinations = Array.from(markMisspellings(targetsOf(named, session, listing), config), (target) => ({
      ...examineTarget(target, { config, probes }),
      server,
    }));
    const setup = setupFor(
      named,
      examinations.flatMap(({ tool }) => tool ?? []),
      config,
    );
    const caller = new Caller(address, session, setup, new Captures(capturedNames(config)));
    return { ...listing, name: address.name ?? serverName, examinations, caller, setup };
  } catch (error) {
    await session.close();
    throw error;
  }
}

async function planListed(
  { address, isOneOfMany }: NamedServer,
  listed: ListedServer,
  options: LiveOptions,
): Promise<Replay> {
  const { name, entries, examinations, caller, setup, cutShort } = listed;
  const remarks =
    setup.length > 0
      ? [
          `The set-up calls come first: ${listOf(
            setup.map(({ tool }) => tool),
            8,
          )}.`,
        ]
      : [];
  const routes = consentedTools(examinations, options.tools ?? [], remarks).map((examination) => ({
    examination,
    maxCalls: options.maxCalls ?? DEFAULTS.callsPerTool,
    canSend: (call: Call) => isPlainCall(call) && !aimsAtWorkingFolder(examination, call),
    send: ({ arguments: args }: Call) => caller.call(examination.tool as Tool, args),
  }));
  const wanted = await withExpectedCalls(routes);
  const maxCalls = options.maxCalls ?? callCount(wanted) + DEFAULTS.spareCallsPerTool * wanted.length;
  const turns = withinMaxCalls(wanted, maxCalls, remarks);
  const tools = examinations.flatMap(({ tool }) => tool ?? []);
  return {
    about: `${name ?? describeAddress(address)}, MCP ${examinations[0]?.server?.revision}`,
    examinations,
    turns,
    maxCalls,
    remarks,
    get secrets() {
      return [...addressSecrets(address), ...caller.captures.secrets];
    },
    cutShort,
    scope: isOneOfMany ? `${name}/` : undefined,
    listing: { serverInfo: { name }, tools: entries },
    whyNoCalls:
      turns.length === 0 && tools.length > 0
        ? { code: 'none-read-only', data: { isAnyNameable: !tools.every(isDestructive) } }
        : undefined,
    sendTurns: (tally) => callInOrder(turns, caller, tally),
    noise: () => caller.noise,
    close: () => caller.close(),
  };
}

export async function planForServer(named: NamedServer, options: LiveOptions): Promise<Replay> {
  const { call, tools = [], config } = options;
  if (call && (tools.length > 0 || config?.setup?.length) && isHostedByApify(named.address))
    throw new UserError(RUNS_COST_MONEY);
  const listed = await listServer(named, options);
  return planListed(named, listed, options).catch(async (error) => {
    await listed.caller.close();
    throw error;
  });
}
