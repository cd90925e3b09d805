import { resolve } from 'node:path';
import { actorFromSchema } from '../apify/actor.js';
import type { Report, TargetReport } from '../core/report.js';
import type { Target } from '../core/target.js';
import { server } from '../generated/server.js';
import { FileError, readDocument } from '../json/document.js';
import { isObject } from '../json/values.js';
import { undeterminedTarget } from '../sources/undetermined.js';
import { LIMITS } from '../system/limits.js';

export const isReport = (value: unknown): value is Report =>
  isObject(value) && 'formatVersion' in value && Array.isArray(value.targets);

export function holdsReport(path: string): boolean {
  try {
    return isReport(readDocument(resolve(path), LIMITS.reportFileBytes).value);
  } catch (error) {
    if (error instanceof FileError) return false;
    throw error;
  }
}

/** A report's target, as far as its listing and its fields tell. An Actor's fields keep the limits that its listing hides. */
function targetOf({ name, kind, path, tool, fields = [], undetermined }: TargetReport): Target {
  if (!isObject(tool?.inputSchema))
    return { ...undeterminedTarget(name, undetermined ?? 'the report holds no listing of it'), path };
  if (kind !== 'actor') return { kind: 'tool', name, path, tool, problems: [] };
  const { $id: _listedId, ...root } = tool.inputSchema;
  const schema = {
    title: name,
    ...root,
    schemaVersion: 1,
    properties: Object.fromEntries(fields.map((field) => [field.name, field.declared])),
    required: fields.filter(({ required }) => required).map((field) => field.name),
  };
  const description = tool.description?.replace(server.toolDescription.join(name), '');
  return { kind, name, path, actor: actorFromSchema(schema, { name, description }), problems: [] };
}

export const targetsInReport = ({ targets }: Report): Map<Target, TargetReport> =>
  new Map(targets.map((saved) => [targetOf(saved), saved]));
