import type { Schema, Tool } from '../json/schema.js';

/**
 * The fixed wording and sub-schemas of the pinned Apify MCP server, which the build records from its replies.
 * A pair holds the text before and after a variable part.
 */
export interface ServerData {
  version: string;
  /** Around the Actor's name; the Actor's description follows. */
  toolDescription: [string, string];
  /** Around the tool's name. */
  schemaId: [string, string];
  missingArguments: [string, string];
  requiredMarker: string;
  truncationMarker: string;
  examplesLabel: string;
  enumDroppedNote: string;
  enumSamples: [string, string];
  waitSecs: Schema;
  proxy: Pick<Schema, 'properties' | 'required'>;
  itemsByEditor: Record<string, Schema>;
  toolConstants: Pick<Tool, 'outputSchema' | 'annotations' | 'execution'>;
  /** Apify's own Actors that get special treatment. */
  favourites: Record<string, { descriptionSuffix: string; onlyFields?: string[]; urlSuffix?: string }>;
}
