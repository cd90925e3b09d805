import type { Target } from '../contracts/target.js';
import type { JsonDocument } from '../json/document.js';
import type { Tool } from '../json/schema.js';
import { isObject, type JsonPath, valueAt } from '../json/values.js';
import { displayPath } from '../system/paths.js';

const PLACES: JsonPath[] = [[], ['tools'], ['result', 'tools']];

/** Where a saved tools/list reply keeps its tools. Undefined if the value is no such reply. */
export function toolsPath(value: unknown): JsonPath | undefined {
  return PLACES.find((path) => {
    const tools = valueAt(value, path);
    return (
      Array.isArray(tools) &&
      (path.length > 0 || tools.some((tool) => isObject(tool) && 'name' in tool && 'inputSchema' in tool))
    );
  });
}

/** One entry of a listing, however malformed. */
export function toolTarget(entry: unknown, index: number): Target {
  const tool = (isObject(entry) ? entry : {}) as Tool;
  const name = typeof tool.name === 'string' && tool.name !== '' ? tool.name : `(tool ${index + 1})`;
  return { kind: 'tool', name, tool, problems: [] };
}

export function savedTools(document: JsonDocument, at: JsonPath): Target[] {
  return (valueAt(document.value, at) as unknown[]).map((entry, index) => ({
    ...toolTarget(entry, index),
    path: displayPath(document.file),
    source: { document, at: [...at, index, 'inputSchema'] },
  }));
}
