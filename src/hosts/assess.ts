import { hasFixedSubSchema } from '../apify/listed-field.js';
import type { HostView } from '../core/report.js';
import type { Examination } from '../core/rule.js';
import type { JsonPath } from '../json/values.js';
import { nodesOf, pathOf } from '../json/walk.js';
import { asSchema } from '../synthesis/flatten.js';
import type { Concern, Host, Listing, Refusal } from './host.js';
import { lossesBetween } from './losses.js';
import { placeOf } from './nodes.js';
import { chosenHosts, HOSTS } from './profiles.js';
import { estimateTokens } from './tokens.js';

export interface Rejection {
  refusal: Refusal;
  /** Follows the host's title, and names the effect, the place and the cause. */
  message: string;
  /** In the listed schema. */
  path: JsonPath;
  /** The listed name of the top-level field. */
  field?: string;
}

export interface Assessment {
  host: Host;
  view: HostView;
  rejections: Rejection[];
  concerns: Concern[];
}

/** Undefined when no host would be sent a tool, or the target is past a limit. */
export function listingOf({ target, tool, fields, doubt }: Examination): Listing | undefined {
  const sent = tool ?? (target.kind === 'tool' && !doubt ? target.tool : undefined);
  if (!sent) return undefined;
  const isActor = target.kind === 'actor';
  const server = target.kind === 'tool' ? target.server : undefined;
  const inputSchema = asSchema(sent.inputSchema);
  const text = (value: unknown) => (typeof value === 'string' ? value : '');
  return {
    tool: { name: text(sent.name), description: text(sent.description), inputSchema },
    sent,
    isActor,
    server: isActor ? 'apify' : (server?.name ?? 'server'),
    isServerNamed: isActor || server?.name !== undefined,
    toolNames: server?.toolNames ?? [],
    firstPage: server?.firstPage,
    nodes: nodesOf(inputSchema),
    compiles: tool !== undefined,
    isFixed: (name) =>
      isActor && fields.some((field) => field.listedName === name && hasFixedSubSchema(field.declared)),
  };
}

/** One for each refusal and top-level field. */
function rejectionsOf(host: Host, listing: Listing): Rejection[] {
  return host.refusals.flatMap((refusal) => {
    const byField = new Map<string | undefined, Rejection>();
    for (const { node, what, path = node ? pathOf(node) : [] } of refusal.find(listing)) {
      const field = path[0] === 'properties' && path.length > 1 ? String(path[1]) : undefined;
      const why = node ? `${placeOf(node)} ${what}` : what;
      const message = `${refusal.effect}${refusal.evidence === 'reports' ? ', by the reports of its users' : ''}: ${why}`;
      if (!byField.has(field)) byField.set(field, { refusal, message, path, field });
    }
    return [...byField.values()];
  });
}

function assess(name: keyof typeof HOSTS, listing: Listing): Assessment {
  const host = HOSTS[name];
  const rejections = rejectionsOf(host, listing);
  if (rejections.length > 0) {
    const losses = rejections.map(({ field, message }) => ({ field, what: `${host.title} ${message}` }));
    return { host, rejections, concerns: [], view: { host: name, verdict: 'rejects', losses } };
  }
  const { tool, losses = [], concerns = [] } = host.present(listing);
  const view: HostView = {
    host: name,
    verdict: concerns.some(({ isMinor }) => !isMinor) ? 'hides' : 'passes',
    tool,
    losses: [...losses, ...lossesBetween(listing.tool, tool)],
    tokens: estimateTokens(tool),
  };
  return { host, view, rejections, concerns };
}

const made = new WeakMap<Examination, Assessment[]>();

/** What each chosen host makes of the tool. Several rules ask, so it is worked out once. */
export function assessHosts(examination: Examination): Assessment[] {
  const names = chosenHosts(examination.config.hosts);
  if (names.length === 0) return [];
  return made.getOrInsertComputed(examination, () => {
    const listing = listingOf(examination);
    return listing ? names.map((name) => assess(name, listing)) : [];
  });
}

/** The live call whose answer a host's model would not see, if there is one. */
export const unseenAnswer = ({ calls }: Examination, host: Host) =>
  host.reads === 'structured' ? [...calls.values()].find(({ observed }) => observed?.answerOnlyInText) : undefined;

/** The author's name for a listed field. */
export const declaredName = ({ fields }: Examination, listed: string | undefined): string | undefined =>
  fields.find(({ listedName }) => listedName === listed)?.name ?? listed;
