import { readProblem } from '../core/problems.js';
import type { Target } from '../core/target.js';
import type { JsonDocument } from '../json/document.js';
import type { Tool } from '../json/schema.js';
import { isObject, type JsonPath, valueAt } from '../json/values.js';
import { displayPath } from '../system/paths.js';
import { undeterminedTarget } from './undetermined.js';

const PLACES: JsonPath[] = [[], ['tools'], ['result', 'tools']];

/** Where a saved tools/list reply keeps its tools. Undefined if the value is no such reply. */
function toolsPath(value: unknown): JsonPath | undefined {
  return PLACES.find((path) => {
    const tools = valueAt(value, path);
    return (
      Array.isArray(tools) &&
      (path.length > 0 || tools.some((tool) => isObject(tool) && 'name' in tool && 'inputSchema' in tool))
    );
  });
}

/** The entries of a listing, however malformed. */
export function toolTargets(entries: readonly unknown[], serverName?: string): Target[] {
  const toolNames: string[] = [];
  const server = { name: serverName, toolNames };
  const taken = new Set<string>();
  return entries.map((entry, index) => {
    const tool = (isObject(entry) ? entry : {}) as Tool;
    const name = typeof tool.name === 'string' && tool.name !== '' ? tool.name : `(tool ${index + 1})`;
    const problems = taken.has(name) ? [readProblem({ code: 'name-taken' })] : [];
    taken.add(name);
    toolNames.push(name);
    return { kind: 'tool', name, tool, server, problems };
  });
}

/** The error that a server sent in place of a listing: a JSON-RPC one, or the body of an HTTP one. */
function errorIn(reply: unknown): string | undefined {
  const error = valueAt(reply, ['error']);
  if (!error || !isObject(reply) || !('jsonrpc' in reply || Object.keys(reply).length <= 2)) return undefined;
  const message = isObject(error) ? error.message : error;
  return typeof message === 'string' ? message : JSON.stringify(error);
}

/**
 * The targets in a reply to tools/list, or undefined if the value is no such reply.
 * What the reply lacks is an undetermined target, with the name `name`.
 */
export function replyTargets(reply: unknown, name: string, document?: JsonDocument): Target[] | undefined {
  const at = toolsPath(reply);
  if (!at) {
    const message = errorIn(reply);
    return message === undefined ? undefined : [undeterminedTarget(name, { code: 'error-reply', data: { message } })];
  }
  const beside = (...path: string[]) => valueAt(reply, [...at.slice(0, -1), ...path]);
  const serverName = beside('serverInfo', 'name');
  const tools = toolTargets(valueAt(reply, at) as unknown[], typeof serverName === 'string' ? serverName : undefined);
  const targets = tools.map((tool, index) =>
    document ? { ...tool, path: name, source: { document, at: [...at, index, 'inputSchema'] } } : tool,
  );
  if (beside('nextCursor')) return [...targets, undeterminedTarget(name, { code: 'more-pages' })];
  return targets.length > 0 ? targets : [undeterminedTarget(name, { code: 'no-tools' })];
}

export const savedTargets = (document: JsonDocument): Target[] | undefined =>
  replyTargets(document.value, displayPath(document.file), document);
