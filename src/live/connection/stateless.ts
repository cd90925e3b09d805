import type { Schema, Tool } from '../../json/schema.js';
import { type JsonObject, valueAt } from '../../json/values.js';
import { namesOf, nodesOf } from '../../json/walk.js';
import { packageVersion } from '../../system/package.js';
import { quote } from '../../text/words.js';
import { isHeaderName } from './address.js';
import type { Headers } from './wire.js';

export const STATELESS = '2026-07-28';
export const META = 'io.modelcontextprotocol/';
const MIRROR = 'x-mcp-header';

/** firstcall offers to answer questions, so that a tool which needs more input asks for it and does not fail. */
export const CAPABILITIES = { elicitation: { form: {}, url: {} } };

export const clientInfo = () => ({ name: 'firstcall', version: packageVersion() });

/** With no handshake, every request says who sends it. */
export const statelessParams = (params: JsonObject): JsonObject => ({
  ...params,
  _meta: {
    ...(params._meta as JsonObject | undefined),
    [`${META}protocolVersion`]: STATELESS,
    [`${META}clientCapabilities`]: CAPABILITIES,
    [`${META}clientInfo`]: clientInfo(),
  },
});

/** The properties that ask to be copied into a header, where the specification lets them. */
const mirrorsIn = (schema: Schema) =>
  nodesOf(schema, ['properties'])
    .filter((node) => node.parent && MIRROR in node.schema)
    .map((node) => ({ header: node.schema[MIRROR], type: node.schema.type, path: namesOf(node) }));

/** Why an HTTP client must leave a tool out, if it must. */
export function mirrorFault(schema: Schema): string | undefined {
  const mirrors = mirrorsIn(schema);
  const taken = new Set<string>();
  for (const { header, type } of mirrors) {
    const subject = `"${MIRROR}": ${quote(header)}`;
    if (typeof header !== 'string' || !isHeaderName(header)) return `${subject} is no header name`;
    if (taken.has(header.toLowerCase())) return `${subject} is used twice`;
    if (type !== 'string' && type !== 'integer' && type !== 'boolean')
      return `${subject} is on a property that is no string, integer or boolean`;
    taken.add(header.toLowerCase());
  }
  const marks = nodesOf(schema).filter((node) => MIRROR in node.schema).length;
  return marks > mirrors.length ? `"${MIRROR}" is on a schema that "properties" alone does not reach` : undefined;
}

function headerValue(value: unknown): string {
  const text = String(value);
  const isSafe = /^([!-~]([ -~]*[!-~])?)?$/.test(text) && !/^=\?base64\?.*\?=$/.test(text);
  return isSafe ? text : `=?base64?${Buffer.from(text).toString('base64')}?=`;
}

/** What a stateless request repeats in its headers, for the sake of gateways. */
export function statelessHeaders(method: string, params: JsonObject, tool?: Tool): Headers {
  const headers: Headers = { 'mcp-protocol-version': STATELESS, 'mcp-method': method };
  if (method === 'tools/call') headers['mcp-name'] = headerValue(params.name);
  for (const { header, path } of tool && !mirrorFault(tool.inputSchema) ? mirrorsIn(tool.inputSchema) : []) {
    const value = valueAt(params.arguments, path);
    if (value !== undefined && value !== null) headers[`mcp-param-${header}`] = headerValue(value);
  }
  return headers;
}
