import { server } from '../generated/server.js';
import type { Tool } from '../json/schema.js';
import { clone, isObject, type JsonObject } from '../json/values.js';
import { type Actor, type InputSchema, readableSchema } from './actor.js';
import { type Defect, findDefects } from './defects.js';
import { Gate, type ServerRoute } from './gate.js';
import { buildListing, type Listing } from './listing.js';
import { Platform } from './platform.js';

export type Route = ServerRoute | 'platform';
export type Verdict = 'accepted' | 'rejected-by-server' | 'rejected-by-platform';

export interface Prediction {
  verdict: Verdict;
  /** The validator's own words. */
  message?: string;
  /** What the server sends to the platform. */
  forwarded?: JsonObject;
  /** What the Actor receives. */
  input?: JsonObject;
}

const MAX_LISTED_BYTES = 262_144;

/** One Actor behind the Apify MCP server and the platform. Pure: no files, no network, no clock. */
export class ActorModel {
  readonly defects: Defect[];
  readonly schema: InputSchema | undefined;
  readonly listing: Listing;
  readonly gate: Gate;
  readonly platform: Platform;
  /** Why the server would drop the tool, if it would. */
  readonly unlisted: string | undefined;

  constructor(readonly actor: Actor) {
    this.defects = findDefects(actor.schema);
    this.schema = this.defects.length > 0 ? readableSchema(actor.schema) : (actor.schema as InputSchema | undefined);
    this.listing = buildListing(actor, this.schema);
    this.gate = new Gate(this.listing.enforced);
    this.platform = new Platform(this.schema);
    this.unlisted = this.whyUnlisted();
  }

  get tool(): Tool | undefined {
    return this.unlisted ? undefined : this.listing.tool;
  }

  /** The verdict and what was forwarded. Throws Undetermined when a pattern runs away. */
  predict(args: unknown, route: Route = 'tool'): Prediction {
    const refusedByServer = (message: string): Prediction => ({ verdict: 'rejected-by-server', message });
    if (route === 'platform') return this.start(isObject(args) ? args : {});
    if (this.unlisted) return refusedByServer(`The tool is not listed: ${this.unlisted}`);
    if (args === undefined) return refusedByServer(server.missingArguments.join(this.listing.tool.name));
    if (!isObject(args)) return refusedByServer('root: must be object');
    const { refusal, forwarded } = this.gate.pass(args, route);
    return forwarded ? this.start(forwarded) : refusedByServer(refusal);
  }

  /** The prediction, with the input that the Actor receives. */
  trace(args: unknown, route: Route = 'tool'): Prediction {
    const prediction = this.predict(args, route);
    if (prediction.verdict === 'accepted') prediction.input = this.platform.fill(prediction.forwarded ?? {});
    return prediction;
  }

  private start(forwarded: JsonObject): Prediction {
    const message = this.platform.refusal(forwarded);
    return message ? { verdict: 'rejected-by-platform', message, forwarded } : { verdict: 'accepted', forwarded };
  }

  private whyUnlisted(): string | undefined {
    for (const [field, reason] of this.gate.broken)
      return `the listed schema of "${field}" does not compile: ${reason}`;
    const bytes = Buffer.byteLength(JSON.stringify(this.listing.enforced));
    if (bytes > MAX_LISTED_BYTES)
      return `its listed schema has ${bytes} bytes, and the server takes ${MAX_LISTED_BYTES}`;
    return undefined;
  }
}

const models = new WeakMap<Actor, ActorModel>();

export const modelOf = (actor: Actor): ActorModel => models.getOrInsertComputed(actor, () => new ActorModel(actor));

const asSent = <T>(value: T): T => (value === undefined ? value : JSON.parse(JSON.stringify(value)));

/** The Actor's tools/list entry, with call-actor not served beside it. Undefined if the server would drop the tool. */
export function listTool(actor: Actor): Tool | undefined {
  return asSent(modelOf(actor).tool);
}

/** What becomes of one tools/call. `undefined` stands for a call with no `arguments` key. */
export function simulateCall(actor: Actor, args: object | undefined, route: Route = 'tool'): Prediction {
  return clone(modelOf(actor).trace(asSent(args), route));
}
