import type { Actor } from '../apify/actor.js';
import type { Doubt } from '../doubts/index.js';
import type { JsonDocument, Location } from '../json/document.js';
import type { Tool } from '../json/schema.js';
import type { JsonObject, JsonPath } from '../json/values.js';
import type { Break, Edit } from './breaks.js';
import type { Problem } from './problems.js';

/** A fault that was met while a target was read. */
export interface ReadProblem {
  rule: 'invalid-schema' | 'not-strict-json';
  data: Problem;
  /** The data in words, for a command that stops at the first problem. */
  message: string;
  advice: string;
  location?: Location;
}

interface TargetBase {
  name: string;
  /** The file that holds the schema, relative to the working directory. */
  path?: string;
  /** The parsed file, and where in it the input schema is. */
  source?: { document: JsonDocument; at: JsonPath };
  problems: ReadProblem[];
  /** The faults of an Actor's dataset, output and key-value store schemas. They have no bearing on its calls. */
  storageProblems?: ReadProblem[];
  /** Names in the config that match no target, and nearly match this one. */
  misspelledAs?: string[];
}

export interface ActorTarget extends TargetBase {
  kind: 'actor';
  actor: Actor;
  /** The Actor's own folder, absolute. A published Actor or a lone schema file has none. */
  folder?: string;
  /** Its actor.json, or the definition in its published build. */
  definition?: JsonObject;
  /** A published Actor's settings in Apify Console, which no file shows. */
  platform?: { isStandby: boolean; needsFullPermissions: boolean; isRental: boolean; isPublic: boolean };
  /** Set by `verify` on a published Actor: the local Actor that it should match, and what a release would change. */
  comparison?: { buildNumber?: string; local: ActorTarget; edits: Edit[]; breaks: Break[] };
}

/** A tool of any MCP server, from a saved or a live listing. It is as the server sent it, so it may be malformed. */
export interface ToolTarget extends TargetBase {
  kind: 'tool';
  tool: Tool;
  /** The server that lists it. Every tool of one listing shares this object. */
  server?: {
    name?: string;
    toolNames: readonly string[];
    /** How many tools the listing's first page holds, where it has more pages. */
    firstPage?: number;
  };
}

/** Either its `problems` say what the author must mend, or `undetermined` says why nobody can tell. */
export interface UnreadableTarget extends TargetBase {
  kind: 'unreadable';
  /** Stands for work that was left undone, and is not counted as a target. */
  isGap?: true;
  doubt?: Doubt;
  /** The doubt, in words. */
  undetermined?: string;
}

export type Target = ActorTarget | ToolTarget | UnreadableTarget;

export interface LoadOptions {
  /** The user name of local Actors. */
  owner?: string;
  onProgress?: (done: number, total: number) => void;
}
