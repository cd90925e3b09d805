import { actorFromSchema } from '../apify/actor.js';
import { MAX_SCHEMA_BYTES } from '../apify/defects.js';
import { readProblem } from '../core/problems.js';
import type { Target } from '../core/target.js';
import { locator } from '../json/document.js';
import { valueAt } from '../json/values.js';
import { displayPath } from '../system/paths.js';
import { type LocatedActor, readOrReport, schemaFileOf } from './schema-location.js';
import { storageProblemsOf } from './storage-schemas.js';

export const DEFAULT_OWNER = 'user';

export function readActor(located: LocatedActor, owner = DEFAULT_OWNER): Target {
  const { folder, definition, schema, misspelledAs } = located;
  const name = `${owner}/${located.name}`;
  const problems = [...located.problems];
  const file = schemaFileOf(located) ?? located.definitionFile;
  const path = file && displayPath(file);
  const common = { name, path, problems, storageProblems: storageProblemsOf(located), misspelledAs };

  const document = schema && ('file' in schema ? readOrReport(schema.file, problems) : schema.document);
  if (!document && (schema || located.isLost)) return { kind: 'unreadable', ...common };

  const source = document && { document, at: 'at' in schema ? schema.at : [] };
  const bytes = source?.at.length === 0 ? Buffer.byteLength(source.document.text) : 0;
  if (document && bytes > MAX_SCHEMA_BYTES)
    problems.push(readProblem({ code: 'oversized', bytes, limit: MAX_SCHEMA_BYTES }, locator(document)([])));
  const description = typeof definition?.description === 'string' ? definition.description : undefined;
  const actor = actorFromSchema(source && valueAt(source.document.value, source.at), { name, description });
  return { kind: 'actor', ...common, source, actor, folder, definition };
}
