import type { Loss } from '../core/report.js';
import type { Schema, Tool } from '../json/schema.js';
import type { JsonObject, JsonPath } from '../json/values.js';
import type { Node } from '../json/walk.js';

/** How a rule is known: the host was run, its code or its documentation was read, or users reported it. */
export type Evidence = 'ran' | 'source' | 'docs' | 'reports';

/** A tool as a host receives it. Its name and description are text and its schema an object, however it was sent. */
export interface Listing {
  tool: Tool;
  /** What the server really sent. */
  sent: Tool;
  isActor: boolean;
  /** The name of the server, which hosts put before the tool's. */
  server: string;
  /** False where `server` only stands in for a name that the user has yet to choose. */
  isServerNamed: boolean;
  /** The names of all the server's tools, this one among them. */
  toolNames: readonly string[];
  /** How many of those the first page of the listing holds, where there are more pages. */
  firstPage?: number;
  /** The input schema and every schema inside it. */
  nodes: readonly Node[];
  /** Whether the input schema is valid in its own dialect. */
  compiles: boolean;
  /** Whether a top-level field's inner schema is the Apify server's, which no author can change. */
  isFixed(field: string): boolean;
}

/** What a host cannot take, as a clause about the tool or, with a node, as a predicate about that place. */
export type Fault = { node?: Node; what: string; path?: JsonPath };

/** One reason for which a host drops or refuses a tool. */
export interface Refusal {
  /** Follows the host's title, as in "drops the tool". */
  effect: string;
  evidence: Evidence;
  advice: string;
  /** Runs for every tool, chosen host or not, so it must be cheap where it finds nothing. */
  find(listing: Listing): Fault[];
}

/** A loss that an agent will miss. */
export interface Concern {
  /** Follows the host's title. */
  message: string;
  advice: string;
  field?: string;
  /** The first of the places that the message names. */
  node?: Node;
  /** Worth knowing, but no call goes wrong for it. */
  isMinor?: boolean;
}

export interface Presentation {
  tool: Tool;
  /** Those that a comparison of the two tools does not show. */
  losses?: Loss[];
  concerns?: Concern[];
}

/** A way in which calls from one host differ from what the listing invites. */
export interface Habit {
  name: string;
  /** A clause, such as "n8n fills in every default". */
  does: string;
  advice: string;
  /** The model cannot break the listed schema, so a call that does is never made. */
  obeysListing?: boolean;
  /** Whether the author of an Actor can do nothing about how such a call ends. */
  isBeyondActors?: boolean;
  /** What reaches the server when the model means these arguments. */
  shape(args: JsonObject, schema: Schema): JsonObject;
}

export interface Host {
  title: string;
  /** The release that the profile describes. */
  version: string;
  /** Whether the profile is tested against the host's own code, or was only read from it. */
  isRun: boolean;
  /** What the model gets of a result that has both parts. */
  reads: 'structured' | 'text';
  refusals: Refusal[];
  /** Called only for a tool that the host does not refuse. */
  present(listing: Listing): Presentation;
  habits?: Habit[];
}
