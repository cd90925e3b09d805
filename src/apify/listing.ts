import { server } from '../generated/server.js';
import type { Schema, Tool } from '../json/schema.js';
import { own } from '../json/values.js';
import type { Actor, InputSchema } from './actor.js';
import { listField } from './listed-field.js';
import { encodeDots, toolNameOf, WAIT_SECS } from './names.js';

export interface Listing {
  tool: Tool;
  /** What the server checks calls against: the listed fields, with the author's whole `required`. */
  enforced: InputSchema;
}

const NO_INPUT: InputSchema = { type: 'object', properties: {}, required: [] };

export function buildListing(actor: Actor, schema: InputSchema = NO_INPUT): Listing {
  const name = toolNameOf(actor.name);
  const favourite = own(server.favourites, actor.name);
  const isListed = (field: string) => favourite?.onlyFields?.includes(field) ?? true;
  const required = new Set(schema.required);

  const properties: Record<string, Schema> = {};
  for (const [field, declared] of Object.entries(schema.properties)) {
    if (field !== '__proto__' && isListed(field))
      properties[encodeDots(field)] = listField(declared, required.has(field));
  }
  if (favourite?.urlSuffix && properties.url) properties.url.description += favourite.urlSuffix;
  properties[WAIT_SECS] = server.waitSecs;

  const { schemaVersion: _version, $schema: _dialect, $ref: _reference, ...root } = schema;
  const enforced: InputSchema = { ...root, properties, $id: server.schemaId.join(name) };
  const inputSchema = { ...enforced };
  if (schema.required) {
    enforced.required = schema.required.filter(isListed);
    inputSchema.required = enforced.required.filter((field) => own(properties, field)?.default === undefined);
  }

  const { outputSchema, annotations, execution } = server.toolConstants;
  const description =
    server.toolDescription.join(actor.name) + actor.description + (favourite?.descriptionSuffix ?? '');
  const title = actor.name;
  return {
    enforced,
    tool: { name, title, description, inputSchema, outputSchema, annotations: { ...annotations, title }, execution },
  };
}
