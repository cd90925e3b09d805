import type { ReadProblem, Target } from '../core/target.js';
import type { JsonDocument } from '../json/document.js';
import type { Tool } from '../json/schema.js';
import { isObject, type JsonPath, valueAt } from '../json/values.js';
import { displayPath } from '../system/paths.js';

const PLACES: JsonPath[] = [[], ['tools'], ['result', 'tools']];

const NAME_IS_TAKEN: ReadProblem = {
  rule: 'invalid-schema',
  message: 'An earlier tool has the same name, so a call cannot say which of them it means.',
  advice: 'Give each tool a name of its own.',
};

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

/** The entries of a listing, however malformed. */
export function toolTargets(entries: readonly unknown[]): Target[] {
  const taken = new Set<string>();
  return entries.map((entry, index) => {
    const tool = (isObject(entry) ? entry : {}) as Tool;
    const name = typeof tool.name === 'string' && tool.name !== '' ? tool.name : `(tool ${index + 1})`;
    const problems = taken.has(name) ? [NAME_IS_TAKEN] : [];
    taken.add(name);
    return { kind: 'tool', name, tool, problems };
  });
}

export function savedTools(document: JsonDocument, at: JsonPath): Target[] {
  return toolTargets(valueAt(document.value, at) as unknown[]).map((target, index) => ({
    ...target,
    path: displayPath(document.file),
    source: { document, at: [...at, index, 'inputSchema'] },
  }));
}
